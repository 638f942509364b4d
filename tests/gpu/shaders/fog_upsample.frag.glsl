// Enlarges the fog buffer and blends it.

#include "fog_blend.glsl"
#include "fog_buffer.glsl"
#include "fog_depth.glsl"

float eye_depth_or_far(float depth) { return depth < 1.0 ? eye_depth_from_device(depth) : FAR; }

void main() {
    float z = eye_depth_or_far(picture_depth(gl_FragCoord.xy));
    vec2 centre = count_rows(gl_FragCoord.xy, SIZE) * FOG_SIZE / SIZE;
    vec2 first = floor(centre - 0.5) + 0.5;

    FogSum sum = EMPTY_SUM;
    vec2 nearest = vec2(0.0);
    float least_gap = ENDLESS;
    float greatest_gap = 0.0;
    for (int i = 0; i < 4; ++i) {
        vec2 corner = first + vec2(i % 2, i / 2);
        vec2 texel = clamp_to_fog_buffer(count_rows(corner, FOG_SIZE));
        vec2 tent = 1.0 - abs(corner - centre);
        float gap = abs(eye_depth_or_far(fog_buffer_depth(texel)) - z) / z;
        add_texel(sum, texel, tent.x * tent.y / (FOG_UPSAMPLING == DEPTH_AWARE ? 0.001 + gap : 1.0));
        if (gap < least_gap) nearest = texel;  // the first of equals
        least_gap = min(least_gap, gap);
        greatest_gap = max(greatest_gap, gap);
    }
    if (FOG_UPSAMPLING == NEAREST_DEPTH && greatest_gap >= 0.1) {
        sum = EMPTY_SUM;
        add_texel(sum, nearest, 1.0);
    }
    blend_fog(mean(sum));
}
