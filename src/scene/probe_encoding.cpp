#include "scene/probe_encoding.h"

#include "image/color.h"

namespace tehon {
namespace {

/// Red's x term shares c0's texture.
bool is_half(int term, int channel) { return term == 0 || (term == 3 && channel == 0); }

float ratio(float coefficient, float range) {
    return range == 0 ? 0.5f : clamp(coefficient / range + 0.5f, 0.f, 1.f);
}

/// A byte is the floor of 255 times the ratio, plus `rounding`.
Sh stored(Sh sh, float rounding) {
    for (int i = 0; i < kShTerms; ++i) {
        for (int c = 0; c < 3; ++c)
            sh[i][c] = is_half(i, c) ? round_to_half(min(sh[i][c], 65504.f))[0]
                                     : floor(255 * sh[i][c] + rounding) / 255;
    }
    return sh;
}

}  // namespace

Sh encode_apv(const Sh& sh) {
    Sh encoded = sh;
    for (int i = 1; i < kShTerms; ++i) {
        for (int c = 0; c < 3; ++c) encoded[i][c] = ratio(sh[i][c], (i < 4 ? 4 : 2 * kBand2Scale) * sh[0][c]);
    }
    return encoded;
}

Sh quantize_apv(const Sh& encoded) { return stored(encoded, 0); }

ProbeData encoded_as_apv(ProbeData data) {
    data.encoding = ProbeEncoding::kApv;
    for (Probe& probe : data.probes) {
        probe.sh = quantize_apv(encode_apv(probe.sh));
        for (float& visible : probe.occlusion) visible = floor(255 * visible) / 255;
    }
    for (Vec4f& sky : data.sky)
        sky = {lane_of(each(Vec3(sky.xyz), round_to_half), 0), round_to_half(sky.w)[0]};
    return data;
}

Probe blend_scenarios(const Probe& a, const Probe& b, float factor, ShBands bands) {
    const Sh from = decode_apv(a.sh), to = decode_apv(b.sh);
    Sh mixed;
    for (int i = 0; i < kShTerms; ++i) mixed[i] = lerp(from[i], to[i], factor);
    Probe result = a;
    result.sh[0] = mixed[0];
    // With L2, band 1 is encoded against c0 - c6, though it will be decoded against c0.
    const Vec3f band1_base = bands == ShBands::kL2 ? mixed[0] - mixed[6] : mixed[0];
    for (int i = 1; i < kShTerms; ++i) {
        for (int c = 0; c < 3; ++c)
            result.sh[i][c] = ratio(mixed[i][c], i < 4 ? 4 * band1_base[c] : kBand2Scale * mixed[0][c]);
    }
    result.sh = stored(result.sh, 0.5f);
    for (size_t i = 0; i < 4; ++i)
        result.occlusion[i] = round(255 * std::lerp(a.occlusion[i], b.occlusion[i], factor)) / 255;
    return result;
}

}  // namespace tehon
