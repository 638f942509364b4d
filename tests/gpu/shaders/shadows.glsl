// Shadows: one ray to the light's centre, against every triangle and the field; or else the map.

#include "lights.glsl"
#include "sdf.glsl"
#include "shadow_map.glsl"

const int NO_TRIANGLE = -1;

layout(std430, binding = 0) readonly buffer Triangles {
    vec4 corners[];  // three to a triangle, in world space
};

// Moeller and Trumbore's test. Either side of a face blocks.
bool triangle_blocks(int triangle, vec3 origin, vec3 direction, float nearest, float distance) {
    vec3 a = corners[3 * triangle].xyz;
    vec3 ab = corners[3 * triangle + 1].xyz - a;
    vec3 ac = corners[3 * triangle + 2].xyz - a;
    vec3 p = cross(direction, ac);
    vec3 q = cross(origin - a, ab);
    float determinant = dot(ab, p);
    float u = dot(origin - a, p) / determinant;
    float v = dot(direction, q) / determinant;
    float t = dot(ac, q) / determinant;
    return u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t > nearest && t < distance;
}

bool meshes_block(vec3 origin, vec3 direction, float distance, int own_triangle) {
    // On a mesh, this keeps rounding from letting a face shadow its neighbour along their shared edge.
    float nearest = own_triangle == NO_TRIANGLE ? 0.0 : 1e-4;
    for (int i = 0; i < SHADOW_TRIANGLES; ++i) {
        if (i != own_triangle && triangle_blocks(i, origin, direction, nearest, distance)) return true;
    }
    return false;
}

// The distances at which a ray enters and leaves the field's bound. It misses if they are out of order.
vec2 bound_interval(vec3 origin, vec3 direction) {
    if (FIELD_BOUND == SCREEN) return vec2(0.0, ENDLESS);

    vec3 o = field_from_world(origin);
    vec3 d = mat3(FIELD_FROM_WORLD) * direction;
    vec3 low = (-0.5 - o) / d;
    vec3 high = (0.5 - o) / d;
    vec3 enter = min(low, high);
    vec3 leave = max(low, high);
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), leave.z));
}

bool field_blocks(vec3 origin, vec3 direction, float distance) {
    vec2 interval = bound_interval(origin, direction);
    if (interval.x >= min(interval.y, distance)) return false;

    const Budget budget = Budget(SHADOW_LOOP, SHADOW_MIN_DISTANCE);
    float limit = min(MAX_DISTANCE, distance - interval.x);
    return march(origin + interval.x * direction, direction, limit, budget).hit;
}

// 1 if `origin` sees the light, else 0. The ray ignores `own_triangle`, so it needs no bias.
float visibility(Light light, vec3 origin, int own_triangle) {
    if (SHADOW_METHOD == SHADOW_MAP) return map_visibility(origin);

    Incidence ray = incidence(light, origin);
    if (SHADOW_TRIANGLES > 0 && meshes_block(origin, ray.to_light, ray.distance, own_triangle)) return 0.0;
    if (FIELD_CASTS_SHADOWS && field_blocks(origin, ray.to_light, ray.distance)) return 0.0;
    return 1.0;
}
