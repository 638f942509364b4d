// Marches an unbounded field through every pixel.

#include "camera.glsl"
#include "field_hit.glsl"
#include "sdf.glsl"

void main() {
    const float skipped = MARCH_STYLE == URAYMARCHING ? NEAR : 0.0;
    vec3 direction = pixel_ray(gl_FragCoord.xy);
    vec3 start = CAMERA_POSITION + skipped * direction;
    March ray = march(start, direction, MAX_DISTANCE - skipped, Budget(LOOP, MIN_DISTANCE));
    // Not an early discard, which llvmpipe would test for at each step of the shadow ray.
    if (is_seen(ray)) {
        write_field_hit(ray.position, field_normal(ray.position));
    } else {
        discard;
    }
}
