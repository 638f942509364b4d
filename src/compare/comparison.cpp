#include "compare/comparison.h"

#include "image/statistics.h"

namespace tehon {
namespace {

std::vector<Check> run_checks(const Comparison& c, const Tolerance& tolerance) {
    std::vector<Check> checks = {{"finite", "pixels NaN or infinite", double(c.tally.non_finite), 0}};
    for (size_t k = 0; k < kFragilities && tolerance.judges_pixels; ++k) {
        const KindTally& kind = c.tally.kinds[k];
        if (kind.pixels == 0) continue;
        checks.push_back({kNames<Fragility>[k],
                          fmt::format("of {} pixels over {:g}", kind.pixels, tolerance.pixels[k].error),
                          double(kind.over), double(allowed_pixels(tolerance.pixels[k], kind.pixels))});
    }
    if (tolerance.judges_pixels) {
        const Vec2i corner = c.tally.worst_tile_corner + c.pair.origin;
        checks.push_back({"tile", fmt::format("pixels over in the tile at {},{}", corner.x, corner.y),
                          c.tally.worst_tile, tolerance.tile});
    }
    for (const auto& [metric, limit] : tolerance.metrics)
        checks.push_back({name_of(metric), "", c.metrics.values.at(metric), limit, higher_is_better(metric)});
    if (tolerance.fail || tolerance.fail_percent || tolerance.hard_fail) {
        checks.push_back({"failpercent", fmt::format("% of pixels over {:g}", c.metrics.threshold),
                          100 * c.metrics.values.at(Metric::kOverThreshold),
                          tolerance.fail_percent.value_or(0)});
    }
    if (tolerance.hard_fail)
        checks.push_back({"hardfail", "", c.metrics.values.at(Metric::kMaxAbs), *tolerance.hard_fail});
    return checks;
}

Finding describe_non_finite(const ImagePair& pair, size_t count) {
    const NonFinite in_golden = find_non_finite(pair.golden);
    std::vector<std::string> places;
    for (const Vec2i pixel : (in_golden.count > 0 ? in_golden : find_non_finite(pair.capture)).first)
        places.push_back(fmt::format("{},{}", pixel.x + pair.origin.x, pixel.y + pair.origin.y));
    return {"non-finite", fmt::format("{} pixels of the {} are NaN or infinite{}{}.", count,
                                      in_golden.count > 0 ? "golden" : "capture",
                                      places.empty() ? "" : ", at ", join(places, " "))};
}

std::vector<Culprit> find_culprits(const Comparison& c) {
    const auto& metadata = c.pair.golden.metadata;
    if (!metadata.contains(kPartsKey)) return {};
    const std::vector<std::string> parts = split(metadata.at(kPartsKey), '\n');
    std::map<std::string, size_t> by_name;
    for (const auto& [part, pixels] : c.tally.over_by_part)
        by_name[part > 0 && size_t(part) <= parts.size() ? parts[size_t(part) - 1] : "(background)"] +=
            pixels;
    std::vector<Culprit> culprits;
    for (const auto& [name, pixels] : by_name) {
        const std::vector<std::string> names = split(name + "\t", '\t');
        culprits.push_back({names[0], names[1], pixels});
    }
    std::ranges::stable_sort(culprits, std::greater(), &Culprit::pixels);
    culprits.resize(min<size_t>(culprits.size(), 5));
    return culprits;
}

}  // namespace

size_t allowed_pixels(const PixelLimit& limit, size_t pixels) {
    return limit.share == 0 ? 0 : size_t(limit.share * double(pixels)) + min<size_t>(2, pixels / 8);
}

Comparison compare_images(Image golden, Image capture, const CompareOptions& options) {
    const Tolerance& tolerance = options.tolerance;
    Comparison c{ImagePair(std::move(golden), std::move(capture), options.selection, tolerance.precision)};
    const bool as_idiff = tolerance.fail_percent || tolerance.hard_fail;
    c.metrics = measure(c.pair, options.metrics, tolerance.fail.value_or(as_idiff ? 1e-6 : 1e-3));
    c.tally = tally_pixels(c.pair, tolerance);
    c.checks = run_checks(c, tolerance);
    if (c.passed()) return c;
    c.diagnosis = diagnose(c.pair, tolerance);
    if (c.tally.non_finite > 0) c.diagnosis.push_back(describe_non_finite(c.pair, c.tally.non_finite));
    if (c.diagnosis.empty()) c.culprits = find_culprits(c);
    return c;
}

}  // namespace tehon
