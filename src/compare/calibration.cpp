#include "compare/calibration.h"

namespace tehon {
namespace {

/// An error this large is a pixel that has flipped, and no limit on its size would mean anything.
constexpr double kLargestUsefulError = 0.13;

/// To two digits.
double rounded_up(double x) {
    if (x <= 0) return 0;
    const double unit = std::pow(10, floor(std::log10(x)) - 1);
    return ceil(x / unit) * unit;
}

void widen(PixelLimit& limit, const PixelLimit& measured_with, const KindTally& seen) {
    const size_t allowed = allowed_pixels(measured_with, seen.pixels) / 2;
    size_t over = seen.over;
    for (size_t bin = 0; over > allowed && error_of_bin(bin) < kLargestUsefulError; ++bin) {
        over -= seen.over_by_error[bin];
        if (over <= allowed) limit.error = max(limit.error, rounded_up(error_of_bin(bin)));
    }
    if (over > allowed)
        limit.share = max(limit.share, min(1.0, rounded_up(2 * double(seen.over) / double(seen.pixels))));
}

}  // namespace

void Calibration::include(const Comparison& good) {
    if (start_.judges_pixels) {
        for (size_t k = 0; k < kFragilities; ++k)
            widen(proposed_.pixels[k], start_.pixels[k], good.tally.kinds[k]);
        // The tile is counted again under the wider limits.
        proposed_.tile = max(proposed_.tile, ceil(2 * tally_pixels(good.pair, proposed_).worst_tile));
    }
    for (auto& [metric, limit] : proposed_.metrics) {
        const double value = good.metrics.values.at(metric);
        limit = metric == Metric::kPsnr   ? min(limit, floor(value - 6))
                : metric == Metric::kSsim ? min(limit, 1 - rounded_up(2 * (1 - value)))
                                          : max(limit, rounded_up(2 * value));
    }
    if (start_.fail || start_.fail_percent || start_.hard_fail) {
        proposed_.fail_percent =
            max(proposed_.fail_percent.value_or(0),
                min(100.0, rounded_up(200 * good.metrics.values.at(Metric::kOverThreshold))));
    }
    if (start_.hard_fail)
        proposed_.hard_fail =
            max(*proposed_.hard_fail, rounded_up(2 * good.metrics.values.at(Metric::kMaxAbs)));
}

std::string Calibration::proposal() const {
    std::vector<std::string> changes;
    const auto change = [&](const std::string& key, double from, double to) {
        if (to != from) changes.push_back(fmt::format("{} = {:.6g}", key, to));
    };
    for (size_t k = 0; k < kFragilities; ++k) {
        change(name_of(Fragility(k)) + ".error", start_.pixels[k].error, proposed_.pixels[k].error);
        change(name_of(Fragility(k)) + ".share", start_.pixels[k].share, proposed_.pixels[k].share);
    }
    change("tile", start_.tile, proposed_.tile);
    for (const auto& [metric, limit] : proposed_.metrics)
        change(name_of(metric), start_.metrics.at(metric), limit);
    change("failpercent", start_.fail_percent.value_or(0), proposed_.fail_percent.value_or(0));
    change("hardfail", start_.hard_fail.value_or(0), proposed_.hard_fail.value_or(0));
    return join(changes);
}

}  // namespace tehon
