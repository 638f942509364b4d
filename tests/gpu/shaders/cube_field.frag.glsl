// Marches a field from the faces of its cube, from the sphere within it, or from the near plane.

#define VARYING in
#include "field_hit.glsl"
#include "sdf.glsl"
#include "varyings.glsl"

// Moves a point on the cube along its ray to the same side of an exact sphere. False if the ray misses.
bool move_to_sphere(vec3 direction, inout vec3 x, inout vec3 normal) {
    vec3 o = field_from_world(x);
    vec3 d = mat3(FIELD_FROM_WORLD) * direction;
    float discriminant = dot(o, d) * dot(o, d) - dot(d, d) * (dot(o, o) - 0.25);
    if (discriminant < 0.0) return false;

    float t = (-dot(o, d) + (gl_FrontFacing ? -1.0 : 1.0) * sqrt(discriminant)) / dot(d, d);
    x += t * direction;
    normal = normalize(transpose(mat3(FIELD_FROM_WORLD)) * (o + t * d));
    return true;
}

void main() {
    vec3 start = varyings.position;
    vec3 proxy_normal = normalize(varyings.normal);
    vec3 direction = normalize(start - CAMERA_POSITION);
    if (FIELD_BOUND == SPHERE && !move_to_sphere(direction, start, proxy_normal)) discard;

    vec3 on_near_plane = CAMERA_POSITION + NEAR / dot(direction, FORWARD) * direction;
    if (CAMERA_INSIDE && inside_bound(on_near_plane)) {
        start = on_near_plane;
        proxy_normal = -direction;
    }
    float limit = MAX_DISTANCE - (MARCH_STYLE == URAYMARCHING ? distance(start, CAMERA_POSITION) : 0.0);
    March ray = march(start, direction, limit, Budget(LOOP, MIN_DISTANCE));
    if (!is_seen(ray)) discard;

    // Where the proxy or the near plane cuts the solid, uRaymarching shows the cut itself.
    bool cut = MARCH_STYLE == URAYMARCHING && ray.travelled < MIN_DISTANCE;
    vec3 position = cut ? start : ray.position;
    vec3 normal = cut ? proxy_normal : field_normal(ray.position);
    write_field_hit(position, normal);
}
