#pragma once

#include "compare/flip.h"
#include "compare/image_pair.h"

namespace tehon {

enum class FlipKind { kAuto, kLdr, kHdr };
template <>
inline constexpr auto kNames<FlipKind> = std::array{"auto", "ldr", "hdr"};

struct MetricOptions {
    FlipKind flip = FlipKind::kAuto;
    double pixels_per_degree = kDefaultPixelsPerDegree;
};

struct Metrics {
    /// Over the pixels that count and are finite in both pictures.
    std::map<Metric, double> values;
    double threshold;  ///< Of kOverThreshold.
    Buffer<float> flip_map;
    bool flip_is_hdr;
    double flip_seconds;
};

Metrics measure(const ImagePair& pair, const MetricOptions& options, double threshold);

/// Of linear sRGB, where 1 is 100 cd/m^2 (Safdar et al. 2017).
Vec3 jzazbz(const Vec3& rgb);

}  // namespace tehon
