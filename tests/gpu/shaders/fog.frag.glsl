// Lays fog over the finished surfaces. Dual-source blending lets each channel be dimmed on its own.

#include "camera.glsl"
#include "fog.glsl"

layout(binding = 0) uniform sampler2D depth_buffer;

layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 transmitted;

float surface_distance(vec3 ray) {
    float depth = texelFetch(depth_buffer, ivec2(gl_FragCoord.xy), 0).r;
    return depth < 1.0 ? eye_depth_from_device(depth) / dot(ray, FORWARD) : ENDLESS;
}

void main() {
    vec3 ray = pixel_ray(gl_FragCoord.xy);
    float offset = sample_offset(gl_FragCoord.xy);
    Fog fog = FOG_MODEL == STEPPED ? stepped_fog(ray, offset, surface_distance(ray))
                                   : accumulate_fog(ray, offset);
    added = vec4(fog.added, 0.0);
    transmitted = vec4(fog.transmitted, 1.0);
}
