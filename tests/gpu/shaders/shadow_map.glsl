// URP's shadow map lookup: cascades, filters and the fade.

#include "shadow_projection.glsl"

layout(binding = SHADOW_MAP_UNIT) uniform sampler2DShadow shadow_map;

// The place of `x` in the first cascade whose sphere holds it, or else a depth outside the map.
// It selects among results, since indexing the matrices by pixel is slow.
vec3 map_position(vec3 x) {
    if (CASCADE_COUNT <= 1) {
        vec4 projected = atlas_from_world(0, x);
        return projected.xyz / projected.w;
    }
    vec3 p = vec3(0.0);
    for (int i = CASCADE_COUNT - 1; i >= 0; --i) {
        vec4 sphere = CASCADES[i].sphere;
        bool inside = dot(x - sphere.xyz, x - sphere.xyz) < sphere.w * sphere.w;
        p = mix(p, atlas_from_world(i, x).xyz, bvec3(inside));
    }
    return p;
}

// A tent five texels wide covers six. Each pair of them is one bilinear tap, placed to weigh them as the
// tent does (Castano 2013). `o` is the tent's centre, from -0.5 to 0.5; offsets are in texels.
void tent_taps(float o, out vec3 offsets, out vec3 weights) {
    float left = min(o, 0.0), right = max(o, 0.0);
    vec3 first = vec3(0.5 * (0.5 - o) * (0.5 - o), 2.0 - o - left * left, 1.0 + o);
    vec3 second = vec3(1.0 - o, 2.0 + o - right * right, 0.5 * (0.5 + o) * (0.5 + o));
    offsets = vec3(-2.5, -0.5, 1.5) + second / (first + second);
    weights = 0.16 * (first + second);
}

float soft_medium(vec3 p) {
    vec2 centre = p.xy * float(SHADOW_RESOLUTION);
    vec2 corner = floor(centre + 0.5);
    vec3 u, v, u_weights, v_weights;
    tent_taps(centre.x - corner.x, u, u_weights);
    tent_taps(centre.y - corner.y, v, v_weights);
    u = (corner.x + u) / float(SHADOW_RESOLUTION);
    v = (corner.y + v) / float(SHADOW_RESOLUTION);
    float sum = 0.0;
    for (int i = 0; i < 9; ++i)
        sum += u_weights[i % 3] * v_weights[i / 3] * textureLod(shadow_map, vec3(u[i % 3], v[i / 3], p.z), 0.0);
    return sum;
}

float map_visibility(vec3 x) {
    vec3 p = map_position(x);
    if (p.z <= 0.0 || p.z >= 1.0) return 1.0;
    return SHADOW_FILTER == SOFT_MEDIUM ? soft_medium(p) : textureLod(shadow_map, p, 0.0);
}

// 0 where shadows are whole, 1 at the shadow distance.
float shadow_fade(vec3 x) {
    const float end = min(SHADOW_DISTANCE, FAR) * min(SHADOW_DISTANCE, FAR);
    const float start = (1.0 - SHADOW_BORDER) * (1.0 - SHADOW_BORDER) * end;
    float squared_distance = dot(x - CAMERA_POSITION, x - CAMERA_POSITION);
    if (SHADOW_BORDER < 0.0001) return clamp(1000.0 * (squared_distance - end), 0.0, 1.0);
    return clamp((squared_distance - start) / (end - start), 0.0, 1.0);
}
