#pragma once

#include <vector>

#include "base/names.h"
#include "math/matrix.h"

namespace tehon {

enum class ShadowMethod { kRays, kNone, kMap };
template <>
inline constexpr auto kNames<ShadowMethod> = std::array{"rays", "none", "map"};

enum class ShadowFilter { kHard, kLow, kMedium, kHigh };
template <>
inline constexpr auto kNames<ShadowFilter> = std::array{"hard", "soft-low", "soft-medium", "soft-high"};

/// How a mixed light's baked shadows meet its real-time ones.
enum class LightingMode { kBakedIndirect, kShadowmask, kDistanceShadowmask };
template <>
inline constexpr auto kNames<LightingMode> =
    std::array{"baked-indirect", "shadowmask", "distance-shadowmask"};

/// The defaults are URP's.
struct ShadowSettings {
    ShadowMethod method = ShadowMethod::kRays;
    LightingMode lighting_mode = LightingMode::kBakedIndirect;

    int resolution = 2048;  ///< Of the sun's atlas, a spot light's map, or each face of a point light's.
    ShadowFilter filter = ShadowFilter::kHard;
    float distance = 50;
    float border = 0.2f;
    float depth_bias = 1, normal_bias = 1;
    float bias_scale = 1;
    float near = 0.2f;          ///< Of spot and point lights.
    std::vector<float> splits;  ///< One fewer than there are cascades.

    /// From the engine, for the main light: world to atlas coordinates and reversed depth, and each cascade's
    /// centre and radius.
    std::vector<Matrix> matrices;
    std::vector<Vec4f> spheres;

    int cascades() const { return int(splits.size()) + 1; }
    int cascade_resolution() const { return cascades() > 1 ? resolution / 2 : resolution; }
};

}  // namespace tehon
