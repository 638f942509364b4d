#pragma once

#include "scene/medium.h"

namespace tehon {

enum class FogModel { kStepped, kAccumulate };
template <>
inline constexpr auto kNames<FogModel> = std::array{"stepped", "accumulate"};

enum class FogOffset { kNone, kGradientNoise, kBayer };
template <>
inline constexpr auto kNames<FogOffset> = std::array{"none", "gradient-noise", "bayer"};

struct Fog {
    FogModel model = FogModel::kStepped;
    int steps = 64;
    FogOffset offset = FogOffset::kNone;
    /// `accumulate` has one only if the scene says what it stands for.
    std::optional<Medium> medium;

    struct Accumulate {
        float extinction = 0;
        float intensity = 1;
        Vec3f color{1};
    } accumulate;
};

}  // namespace tehon
