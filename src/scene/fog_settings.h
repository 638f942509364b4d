#pragma once

#include "scene/medium.h"
#include "scene/texture_slot.h"

namespace tehon {

enum class FogModel { kStepped, kAccumulate, kCustom };
template <>
inline constexpr auto kNames<FogModel> = std::array{"stepped", "accumulate", "custom"};

enum class FogOffset { kNone, kGradientNoise, kBayer, kTexture };
template <>
inline constexpr auto kNames<FogOffset> = std::array{"none", "gradient-noise", "bayer", "texture"};

/// How a step's light is gathered: exactly, or with the transmittance from before or after the step.
enum class FogIntegration { kConserving, kBefore, kAfter };
template <>
inline constexpr auto kNames<FogIntegration> = std::array{"conserving", "before", "after"};

enum class FogBlend { kPremultiplied, kAdditive, kAlpha };
template <>
inline constexpr auto kNames<FogBlend> = std::array{"premultiplied", "additive", "alpha"};

enum class FogUpsampling { kBilinear, kDepthAware, kNearestDepth };
template <>
inline constexpr auto kNames<FogUpsampling> = std::array{"bilinear", "depth-aware", "nearest-depth"};

struct Fog {
    FogModel model = FogModel::kStepped;
    int steps = 64;
    /// `accumulate` has one only if the scene says what it stands for.
    std::optional<Medium> medium;
    FogIntegration integration = FogIntegration::kConserving;
    bool dims_light = false;
    std::optional<Kernel> integrator;  ///< The user's, for the custom model.

    struct Accumulate {
        float extinction = 0;
        float intensity = 1;
        Vec3f color{1};
        /// In place of the extinction: 1 / (x + y s + z s^2), where s is the step's length.
        std::optional<Vec3f> falloff;
        std::optional<float> falloff_step;
        FogBlend blend = FogBlend::kPremultiplied;
    } accumulate;

    // The four optimisations.
    bool stops_at_depth = false;
    FogOffset offset = FogOffset::kNone;
    int offset_frame = 0;
    TextureSlot offset_texture;
    int divisor = 1;
    FogUpsampling upsampling = FogUpsampling::kBilinear;
    int blur_radius = 0;
    float blur_sigma = 1;

    bool has_own_buffer() const { return divisor > 1 || blur_radius > 0; }
    /// How many pixels away a pixel's fog may come from.
    int reach() const { return has_own_buffer() ? (blur_radius + 3) * divisor : 0; }
};

}  // namespace tehon
