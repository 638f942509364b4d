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
    std::vector<Check> checks;
    // Only on failure.
    std::vector<Finding> diagnosis;
    std::vector<Culprit> culprits;

    bool passed() const { return std::ranges::all_of(checks, &Check::passed); }
};

Comparison compare_images(Image golden, Image capture, const CompareOptions& options);

/// How many of a kind's pixels may be over its limit. In a small picture a share rounds to nothing, so a
/// stray pixel or two is allowed unless the share is 0.
size_t allowed_pixels(const PixelLimit& limit, size_t pixels);

}  // namespace tehon
