#include "image/color.h"

namespace tehon {
namespace {

/// URP's Neutral tone mapper.
Float unity_neutral(Float x) {
    const auto curve = [](Float v) {
        return (v * (0.2f * v + 0.0696f) + 0.00544f) / (v * (0.2f * v + 0.29f) + 0.0816f) - 1.f / 15;
    };
    const Float white_scale = 1 / curve(5.3f);
    return white_scale * curve(white_scale * x);
}

/// Narkowicz 2016, "ACES filmic tone mapping curve", with the 0.6 that gives it the exposure of ACES.
Float aces_narkowicz(Float x) {
    x *= 0.6f;
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

/// The Khronos PBR Neutral tone mapper.
Vec3 khronos_pbr_neutral(Vec3 color) {
    constexpr float kFresnel = 0.04f;
    constexpr float kKnee = 0.8f - kFresnel;
    constexpr float kDesaturation = 0.15f;
    const Float darkest = min_component(color);
    color =
        color - Vec3(select(darkest < 2 * kFresnel, darkest - square(darkest) / (4 * kFresnel), kFresnel));
    const Float peak = max_component(color);
    const Float new_peak = 1 - square(1 - kKnee) / (peak + 1 - 2 * kKnee);
    const Float saturation = 1 / (kDesaturation * (peak - new_peak) + 1);
    return select(peak < kKnee, color, lerp(Vec3(new_peak), color * (new_peak / peak), saturation));
}

}  // namespace

Float srgb_from_linear(Float linear) {
    return select(linear <= 0.0031308f, 12.92f * linear, fma(1.055f, pow(linear, 1 / 2.4f), -0.055f));
}

Float linear_from_srgb(Float encoded) {
    return select(encoded <= 0.04045f, encoded / 12.92f, pow((encoded + 0.055f) / 1.055f, 2.4f));
}

Vec3 Display::tone_map(const Vec3& scene_linear) const {
    const Float gain = exposure_stops == 0 ? Float(1) : exp2(exposure_stops);
    // The upper bound keeps the curves' squares finite.
    Vec3 color = each(scene_linear * gain, [](Float x) { return clamp(x, 0, 1e12f); });
    switch (transform) {
        case DisplayTransform::kUnityNeutral: color = each(color, unity_neutral); break;
        case DisplayTransform::kAcesNarkowicz: color = each(color, aces_narkowicz); break;
        case DisplayTransform::kKhronosPbrNeutral: color = khronos_pbr_neutral(color); break;
        case DisplayTransform::kSrgb:
        case DisplayTransform::kRaw: break;
    }
    return each(color, saturate);
}

Vec3 Display::encode(const Vec3& scene_linear) const {
    const Vec3 color = tone_map(scene_linear);
    return transform == DisplayTransform::kRaw ? color : srgb_from_linear(color);
}

}  // namespace tehon
