#pragma once

#include <optional>
#include <set>
#include <vector>

#include "image/color.h"
#include "math/geometry.h"

namespace tehon {

enum class Mode { kShader, kPath };
template <>
inline constexpr auto kNames<Mode> = std::array{"shader", "path"};

/// The approximations that the path tracer can answer one at a time.
enum class Term { kCoverage, kShadows, kProbes, kSdf, kFog };
template <>
inline constexpr auto kNames<Term> = std::array{"coverage", "shadows", "probes", "sdf", "fog"};

enum class PixelFilter { kBox, kGaussian };
template <>
inline constexpr auto kNames<PixelFilter> = std::array{"box", "gaussian"};

enum class Aov { kDepth, kNormal, kAlbedo, kObject, kDirect, kIndirect, kVariance };
template <>
inline constexpr auto kNames<Aov> =
    std::array{"depth", "normal", "albedo", "object", "direct", "indirect", "variance"};

inline constexpr int kMaxSamples = 1 << 24;
inline constexpr int kUnlimitedBounces = std::numeric_limits<int>::max() / 2;

struct RenderSettings {
    Mode mode = Mode::kShader;
    Vec2i size{1280, 720};
    Rect crop;
    std::set<Term> exact;
    std::vector<Aov> aovs;
    uint32_t seed = 0;
    int samples = 64;
    int term_samples = 64;
    int max_bounces = kUnlimitedBounces;
    int msaa = 1;
    bool bottom_origin = false;  ///< Whether pixel rows count from the bottom, as in OpenGL.
    PixelFilter filter = PixelFilter::kBox;
    float filter_sigma = 0.5f;
    /// Samples are dealt to this many independent sequences, whose spread measures the noise.
    int replicates = 1;
    std::optional<double> noise_target;
    std::optional<double> time_limit_seconds;
    Display display;
    bool compress = false;
    bool marks = true;

    bool is_exact(Term term) const { return exact.contains(term); }
    bool wants(Aov aov) const { return std::ranges::count(aovs, aov) > 0; }
};

}  // namespace tehon
