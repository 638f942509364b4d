// A capture against its golden: the figures, the verdict, and what went wrong.
#pragma once

#include "compare/diagnosis.h"
#include "compare/metrics.h"
#include "compare/pixel_tally.h"

namespace tehon {

struct CompareOptions {
    Selection selection;
    MetricOptions metrics;
    Tolerance tolerance;
};

/// One limit, and how close the capture came to it.
struct Check {
    std::string name;
    std::string unit;
    double value;
    double limit;
    bool is_minimum = false;

    /// Negative if it failed.
    double margin() const { return is_minimum ? value - limit : limit - value; }
    bool passed() const { return is_minimum ? value >= limit : value <= limit; }
};

/// Where the pixels that are off lie.
struct Culprit {
    std::string object, material;
    size_t pixels;
};

struct Comparison {
    ImagePair pair;
    Metrics metrics;
    PixelTally tally;
    Tolerance tolerance;
    MetricOptions metric_options;
    std::vector<Check> checks;
    // Only on failure.
    std::vector<Finding> diagnosis;
    std::vector<std::string> notes;  ///< What was seen, but is too little to name a cause by.
    std::vector<Culprit> culprits;

    bool passed() const { return std::ranges::all_of(checks, &Check::passed); }
};

Comparison compare_images(Image golden, Image capture, const CompareOptions& options);

/// Those of the limits that `tally` and `metrics` were measured for.
std::vector<Check> run_checks(const PixelTally& tally, const Metrics& metrics, const Tolerance& tolerance,
                              Vec2i origin = {});

/// The object and the material of a number in the golden's marks.part; no pixels.
Culprit instance_named(const ImagePair& pair, int instance);

enum class PixelState : uint8_t {
    kMasked,
    kWithin,   ///< Within its limit.
    kExcused,  ///< Over its limit, as some may be.
    kFailed,   ///< Over its limit, and among those that broke a rule.
};

/// For each pixel of the pair. Without limits on pixels, the limit is the metrics' threshold.
std::vector<PixelState> pixel_states(const Comparison& comparison);

}  // namespace tehon
