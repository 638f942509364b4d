// One direction of the fog buffer's Gaussian blur.

#include "fog_buffer.glsl"

uniform vec2 axis;

layout(location = 0) out vec3 added;
layout(location = 1) out vec3 transmitted;

void main() {
    FogSum sum = EMPTY_SUM;
    for (int j = -FOG_BLUR_RADIUS; j <= FOG_BLUR_RADIUS; ++j) {
        float weight = exp(-float(j * j) / (2.0 * FOG_BLUR_SIGMA * FOG_BLUR_SIGMA));
        add_texel(sum, gl_FragCoord.xy + float(j) * axis, weight);
    }
    added = mean(sum).added;
    transmitted = mean(sum).transmitted;
}
