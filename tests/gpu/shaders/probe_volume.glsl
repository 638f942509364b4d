// An Adaptive Probe Volume, sampled with the hardware's trilinear filter.

#include "probes.glsl"

// Bricks lie side by side along x. The nine coefficients are slabs along z, each four texels deep.
layout(binding = VOLUME_SH_UNIT) uniform sampler3D volume_sh;
layout(binding = VOLUME_MASKS_UNIT) uniform usampler3D volume_masks;

// The finest brick that holds `q`, or -1. `g` is the place in it, from 0 to 3 along each axis.
int find_brick(vec3 q, out vec3 g) {
    int finest = -1;
    g = vec3(0.0);
    for (int i = 0; i < BRICK_COUNT; ++i) {
        vec3 local = (q / VOLUME_SPACING - 3.0 * BRICKS[i].xyz) / BRICKS[i].w;
        bool inside = all(greaterThanEqual(local, vec3(0.0))) && all(lessThan(local, vec3(3.0)));
        if (inside && (finest < 0 || BRICKS[i].w < BRICKS[finest].w)) {
            finest = i;
            g = local;
        }
    }
    return finest;
}

vec3 corner_offset(int corner) { return vec3(corner & 1, (corner >> 1) & 1, corner >> 2); }

// The trilinear weight of a corner, or 0 if it is unusable.
float usable_weight(uint mask, int corner, vec3 t) {
    vec3 w = mix(1.0 - t, t, corner_offset(corner));
    return w.x * w.y * w.z * float((mask >> corner) & 1u);
}

// Adds the stored values at `texel`, which is whole at a probe.
void add_filtered(inout vec3 sh[9], vec3 texel, float weight) {
    vec3 size = vec3(textureSize(volume_sh, 0));
    for (int i = 0; i < 9; ++i)
        sh[i] += weight * textureLod(volume_sh, (texel + 0.5 + vec3(0, 0, 4 * i)) / size, 0.0).rgb;
}

// Performance: the sample moves to the usable corners' centre of weight.
vec3 shift_to_usable(uint mask, vec3 t) {
    vec4 sum = vec4(0.0);
    for (int o = 0; o < 8; ++o) sum += usable_weight(mask, o, t) * vec4(corner_offset(o), 1.0);
    return sum.xyz / max(0.0001, sum.w);
}

// Quality: the corners that URP's three fetches reach. Ten masks lose one.
uint reached_corners(uint mask) {
    if (mask == 105u || mask == 107u || mask == 109u || mask == 121u || mask == 233u) return mask - 64u;
    if (mask == 150u || mask == 151u || mask == 158u || mask == 182u || mask == 214u) return mask - 128u;
    return mask;
}

vec3[9] blend_corners(vec3 low, vec3 t) {
    vec3 sh[9];
    for (int i = 0; i < 9; ++i) sh[i] = vec3(0.0);
    uint mask = texelFetch(volume_masks, ivec3(low), 0).r;
    if (LEAK_REDUCTION == QUALITY && mask != 255u && mask != 0u) {
        mask = reached_corners(mask);
        float total = 0.0;
        for (int o = 0; o < 8; ++o) total += usable_weight(mask, o, t);
        for (int o = 0; o < 8; ++o)
            add_filtered(sh, low + corner_offset(o), usable_weight(mask, o, t) / max(0.0001, total));
    } else {
        if (LEAK_REDUCTION == PERFORMANCE && mask != 255u) t = shift_to_usable(mask, t);
        add_filtered(sh, low + t, 1.0);
    }
    return sh;
}

// Band 2 was divided by twice its factor, so it comes back at half strength.
void decode_apv(inout vec3 sh[9]) {
    for (int i = 1; i < 9; ++i) sh[i] = (sh[i] - 0.5) * (i < 4 ? 4.0 : 3.5777088) * sh[0];
}

// Irradiance / pi at `position`, for the unit normal `n`.
vec3 probe_volume(vec3 position, vec3 n) {
    vec3 v = normalize(CAMERA_POSITION - position);
    vec3 q = position - VOLUME_ORIGIN + VOLUME_NORMAL_BIAS * n + VOLUME_VIEW_BIAS * v;
    vec3 g;
    int brick = find_brick(q, g);
    if (brick < 0) return evaluate_sh(SH, true, n);

    vec3 sh[9] = blend_corners(floor(g) + vec3(4 * brick, 0, 0), fract(g));
    if (VOLUME_APV) decode_apv(sh);
    return evaluate_sh(sh, SH_L2, n);
}
