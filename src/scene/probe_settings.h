#pragma once

#include <memory>
#include <optional>

#include "math/sh.h"
#include "scene/probe_data.h"

namespace tehon {

enum class Evaluate { kPixel, kVertex, kMixed };
template <>
inline constexpr auto kNames<Evaluate> = std::array{"pixel", "vertex", "mixed"};

enum class LeakReduction { kNone, kPerformance, kQuality };
template <>
inline constexpr auto kNames<LeakReduction> = std::array{"none", "performance", "quality"};

/// A volume for tehon to bake.
struct BakeSettings {
    Box bounds;
    float spacing = 1;
    int samples = 1024;
    ProbeEncoding encoding = ProbeEncoding::kFloat;
    bool virtual_offset = true;
};

struct ProbeSettings {
    ShBands bands = ShBands::kL2;
    Evaluate evaluate = Evaluate::kPixel;
    LeakReduction leak_reduction = LeakReduction::kQuality;
    float normal_bias = 0.05f;
    float view_bias = 0.1f;
    float intensity = 1;
    std::optional<BakeSettings> bake;
};

}  // namespace tehon
