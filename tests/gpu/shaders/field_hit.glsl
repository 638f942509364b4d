// Writes the colour and depth of a point on a field.

#include "camera.glsl"
#include "display.glsl"
#include "material.glsl"
#include "sdf.glsl"

out vec4 color;

// A written depth is clamped to the far plane, not clipped by it, so that is done here.
bool is_seen(March ray) { return ray.hit && dot(ray.position - CAMERA_POSITION, FORWARD) <= FAR; }

void write_field_hit(vec3 position, vec3 normal) {
    vec3 shadow_origin = position + SHADOW_OFFSET * normal;
    color = vec4(for_target(shade(Surface(COLOR, position, normal, vec3(0.0), shadow_origin, NO_TRIANGLE))), 1.0);
    gl_FragDepth = device_depth(position);
}
