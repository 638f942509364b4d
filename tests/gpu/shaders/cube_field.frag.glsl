// Marches a field from the near faces of its cube.

#define VARYING in
#include "field_hit.glsl"
#include "sdf.glsl"
#include "varyings.glsl"

void main() {
    vec3 start = varyings.position;
    vec3 from_camera = start - CAMERA_POSITION;
    float limit = MAX_DISTANCE - (MARCH_STYLE == URAYMARCHING ? length(from_camera) : 0.0);
    March ray = march(start, normalize(from_camera), limit, Budget(LOOP, MIN_DISTANCE));
    if (!is_seen(ray)) discard;

    // Where the cube cuts the solid, uRaymarching shows the cube's own face.
    bool cut = MARCH_STYLE == URAYMARCHING && ray.travelled < MIN_DISTANCE;
    vec3 position = cut ? start : ray.position;
    vec3 normal = cut ? normalize(varyings.normal) : field_normal(ray.position);
    write_field_hit(position, normal);
}
