#pragma once

#include <memory>
#include <optional>

#include "math/sh.h"
#include "scene/custom_probes.h"
#include "scene/probe_data.h"

namespace tehon {

enum class Evaluate { kPixel, kVertex, kMixed };
template <>
inline constexpr auto kNames<Evaluate> = std::array{"pixel", "vertex", "mixed"};

enum class LeakReduction { kNone, kPerformance, kQuality };
template <>
inline constexpr auto kNames<LeakReduction> = std::array{"none", "performance", "quality"};

inline constexpr int kMaxDilation = 16;

/// A volume for tehon to bake.
struct BakeSettings {
    Box bounds;
    float spacing = 1;
    int top_level = 0;  ///< Bricks of this level fill the bounds, and finer ones follow the geometry.
    int samples = 1024;
    bool virtual_offset = true;
    int dilation = 0;  ///< How many times probes inside geometry are refilled from their neighbours.
    bool windowed = false;
    bool sky_occlusion = false;
    uint32_t seed = 0;
    /// A hash of all that the result depends on, so that frames and variants can share it.
    uint64_t identity = 0;
};

struct ProbeSettings {
    ShBands bands = ShBands::kL2;
    std::optional<CustomProbes> custom;  ///< Takes the place of the SH in a volume.
    Evaluate evaluate = Evaluate::kPixel;
    LeakReduction leak_reduction = LeakReduction::kQuality;
    float normal_bias = 0.05f;
    float view_bias = 0.1f;
    float noise = 0;
    int noise_frame = 0;
    float intensity = 1, sky_intensity = 1;
    Vec3f world_offset{0};
    float overlay_radius = 0;

    ProbeEncoding encoding = ProbeEncoding::kFloat;
    // At most one of these is set.
    std::optional<BakeSettings> bake;
    std::shared_ptr<const ProbeData> data;

    bool has_volume() const { return bake || data; }
    size_t custom_values() const { return custom ? custom->value_count() : 0; }
    size_t values_per_probe() const { return custom ? custom_values() : size_t(term_count(bands)); }
};

}  // namespace tehon
