// An Adaptive Probe Volume, sampled with the hardware's trilinear filter.

#include "probes.glsl"

// The index has a texel for each cell, which is as large as the finest brick. The others have one for each probe.
layout(binding = VOLUME_INDEX_UNIT) uniform sampler3D volume_index;
layout(binding = VOLUME_MASKS_UNIT) uniform usampler3D volume_masks;
layout(binding = VOLUME_SH_UNIT) uniform sampler3D volume_sh[7];

const int SH_TEXTURES = SH_L2 ? 7 : 3;

// False outside every brick. `texel` is whole at a probe.
bool find_texel(vec3 q, out vec3 texel) {
    vec3 cells = q / (3.0 * VOLUME_SPACING);
    vec3 cell = floor(cells) - FIRST_CELL;
    vec3 nearest = clamp(cell, vec3(0.0), CELL_COUNTS - 1.0);
    vec4 entry = texelFetch(volume_index, ivec3(nearest), 0);
    texel = entry.xyz + entry.w * min(fract(cells), 0.99998);  // so that rounding stays within the brick
    return cell == nearest && entry.w > 0.0;
}

vec3 corner_offset(int corner) { return vec3(corner & 1, (corner >> 1) & 1, corner >> 2); }

// The trilinear weight of a corner, or 0 if it is unusable.
float usable_weight(uint mask, int corner, vec3 t) {
    vec3 w = mix(1.0 - t, t, corner_offset(corner));
    return w.x * w.y * w.z * float((mask >> corner) & 1u);
}

void add_filtered(inout vec4 sums[7], vec3 texel, float weight) {
    vec3 uvw = (texel + 0.5) / vec3(textureSize(volume_sh[0], 0));
    for (int i = 0; i < SH_TEXTURES; ++i) sums[i] += weight * textureLod(volume_sh[i], uvw, 0.0);
}

// Performance: the sample moves to the usable corners' centre of weight.
vec3 shift_to_usable(uint mask, vec3 t) {
    vec4 sum = vec4(0.0);
    for (int o = 0; o < 8; ++o) sum += usable_weight(mask, o, t) * vec4(corner_offset(o), 1.0);
    return sum.xyz / max(0.0001, sum.w);
}

// Quality: one fetch for each of up to three patches of usable corners. See probe_textures.cpp.
void add_patches(inout vec4 sums[7], uvec3 patches, vec3 low, vec3 t) {
    float total = 0.0;
    do {
        vec3 high_weights = t * vec3(uvec3(patches.x) >> uvec3(3, 4, 5) & 1u);
        vec3 weights = high_weights + (1.0 - t) * vec3(uvec3(patches.x) >> uvec3(0, 1, 2) & 1u);
        float weight = weights.x * weights.y * weights.z;
        add_filtered(sums, low + high_weights / max(weights, 1e-20), weight);
        total += weight;
        patches = uvec3(patches.yz, 0u);
    } while (patches.x != 0u);
    for (int i = 0; i < SH_TEXTURES; ++i) sums[i] *= 1.0 / max(0.0001, total);
}

vec3[9] blend_corners(vec3 low, vec3 t) {
    vec4 s[7];
    for (int i = 0; i < 7; ++i) s[i] = vec4(0.0);
    if (LEAK_REDUCTION == QUALITY) {
        add_patches(s, texelFetch(volume_masks, ivec3(low), 0).gba, low, t);
    } else {
        uint mask = texelFetch(volume_masks, ivec3(low), 0).r;
        if (LEAK_REDUCTION == PERFORMANCE && mask != 255u) t = shift_to_usable(mask, t);
        add_filtered(s, low + t, 1.0);
    }
    mat4x3 band2 = transpose(mat3x4(s[3], s[4], s[5]));
    return vec3[](s[0].rgb, vec3(s[1].a, s[1].g, s[2].g), vec3(s[2].a, s[1].b, s[2].b), vec3(s[0].a, s[1].r, s[2].r),
                  band2[0], band2[1], band2[2], band2[3], s[6].rgb);
}

// Band 2 was divided by twice its factor, so it comes back at half strength.
void decode_apv(inout vec3 sh[9]) {
    for (int i = 1; i < 9; ++i) sh[i] = (sh[i] - 0.5) * (i < 4 ? 4.0 : 3.5777088) * sh[0];
}

// Irradiance / pi at `position`, for the unit normal `n`.
vec3 probe_volume(vec3 position, vec3 n) {
    vec3 v = normalize(CAMERA_POSITION - position);
    vec3 q = position - VOLUME_ORIGIN + VOLUME_NORMAL_BIAS * n + VOLUME_VIEW_BIAS * v;
    vec3 texel;
    if (!find_texel(q, texel)) return evaluate_sh(SH, true, n);

    vec3 sh[9] = blend_corners(floor(texel), fract(texel));
    if (VOLUME_APV) decode_apv(sh);
    return evaluate_sh(sh, SH_L2, n);
}
