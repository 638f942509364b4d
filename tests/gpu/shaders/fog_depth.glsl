// The depth buffer, as the fog reads it.

#include "camera.glsl"

layout(binding = DEPTH_UNIT) uniform sampler2D depth_buffer;

float picture_depth(vec2 window) { return texelFetch(depth_buffer, ivec2(window), 0).r; }

// The device depth of the full-size pixel that holds the centre of a pixel of the fog buffer.
float fog_buffer_depth(vec2 window) {
    if (FOG_SIZE == SIZE) return picture_depth(window);

    // In integers, because an even divisor puts that centre exactly on a boundary.
    ivec2 pixel = ivec2(2.0 * count_rows(window, FOG_SIZE)) * ivec2(SIZE) / ivec2(2.0 * FOG_SIZE);
    return picture_depth(count_rows(vec2(pixel) + 0.5, SIZE));
}
