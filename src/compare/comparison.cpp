#include "compare/comparison.h"

#include "compare/blind_spots.h"
#include "image/statistics.h"

namespace tehon {
namespace {

Finding describe_non_finite(const ImagePair& pair, size_t count) {
    const NonFinite in_golden = find_non_finite(pair.golden);
    std::vector<std::string> places;
    for (const Vec2i pixel : (in_golden.count > 0 ? in_golden : find_non_finite(pair.capture)).first)
        places.push_back(fmt::format("{},{}", pixel.x + pair.origin.x, pixel.y + pair.origin.y));
    return {"non-finite", fmt::format("{} pixels of the {} are NaN or infinite{}{}.", count,
                                      in_golden.count > 0 ? "golden" : "capture",
                                      places.empty() ? "" : ", at ", join(places, " "))};
}

Finding describe_alpha(const ImagePair& pair, size_t count) {
    return {"alpha", fmt::format("The {} is wrong at {} pixels whose {} right.",
                                 pair.layer.empty() ? "capture's alpha" : "layer's fourth channel, alpha,",
                                 count, pair.layer.empty() ? "colours are" : "other channels are")};
}

/// The names of each run of instances, by the number of its last.
using InstanceRuns = std::map<double, Culprit>;

InstanceRuns instance_names(const ImagePair& pair) {
    InstanceRuns runs;
    if (!pair.golden.metadata.contains(kInstancesKey)) return runs;
    double last = 0;
    for (const std::string& line : split(pair.golden.metadata.at(kInstancesKey), '\n')) {
        const std::vector<std::string> fields = split(line + "\t\t", '\t');
        last += max(1.0, parse_number(fields[2]).value_or(1));
        runs[last] = {fields[0], fields[1], 0};
    }
    return runs;
}

Culprit instance_among(const InstanceRuns& runs, int instance) {
    const auto run = runs.lower_bound(instance);
    return instance <= 0 || run == runs.end() ? Culprit{"(background)", "", 0} : run->second;
}

std::vector<Culprit> find_culprits(const Comparison& c) {
    const InstanceRuns instances = instance_names(c.pair);
    if (instances.empty() || c.pair.instances.channels().empty()) return {};
    std::map<std::pair<std::string, std::string>, size_t> by_name;
    for (const auto& [instance, pixels] : c.tally.over_by_instance) {
        const Culprit named = instance_among(instances, instance);
        by_name[{named.object, named.material}] += pixels;
    }
    std::vector<Culprit> culprits;
    for (const auto& [names, pixels] : by_name) culprits.push_back({names.first, names.second, pixels});
    std::ranges::stable_sort(culprits, std::greater(), &Culprit::pixels);
    culprits.resize(min<size_t>(culprits.size(), 5));
    return culprits;
}

void mark_by_pixel_limits(const Comparison& c, std::vector<PixelState>& states) {
    for (const size_t pixel : c.tally.off) {
        const auto k = size_t(c.pair.kind_at(pixel));
        const bool are_too_many =
            c.tally.kinds[k].over > allowed_pixels(c.tolerance.pixels[k], c.tally.kinds[k].pixels);
        states[pixel] = are_too_many ? PixelState::kFailed : PixelState::kExcused;
    }
    for (const Vec2i corner : c.tally.crowded_tiles) {
        const Rect tile =
            Rect{corner.x, corner.y, kTallyTileSide, kTallyTileSide}.within(c.pair.golden.rect());
        for (int y = tile.y; y < tile.y + tile.height; ++y) {
            std::ranges::replace(std::span(states).subspan(
                                     size_t(y) * size_t(c.pair.width()) + size_t(tile.x), size_t(tile.width)),
                                 PixelState::kExcused, PixelState::kFailed);
        }
    }
    if (double(c.tally.lost.pixels.size()) <= c.tolerance.lost) return;
    for (const size_t pixel : c.tally.lost.pixels) states[pixel] = PixelState::kFailed;
}

}  // namespace

std::vector<Check> run_checks(const PixelTally& tally, const Metrics& metrics, const Tolerance& tolerance,
                              Vec2i origin) {
    std::vector<Check> checks = {{"finite", "pixels NaN or infinite", double(tally.non_finite), 0}};
    for (size_t k = 0; k < kFragilities && tolerance.judges_pixels; ++k) {
        const KindTally& kind = tally.kinds[k];
        if (kind.pixels == 0) continue;
        checks.push_back(
            {kNames<Fragility>[k],
             fmt::format("of {} pixels, off by over {:g}%", kind.pixels, 100 * tolerance.pixels[k].error),
             double(kind.over), double(allowed_pixels(tolerance.pixels[k], kind.pixels))});
    }
    if (tolerance.judges_pixels) {
        if (tolerance.lost)
            checks.push_back({"lost", "pixels that no shift of an edge explains",
                              double(tally.lost.pixels.size()), *tolerance.lost});
        const Vec2i corner = tally.worst_tile_corner + origin;
        checks.push_back({"tile", fmt::format("pixels off in the 16x16 tile at {},{}", corner.x, corner.y),
                          tally.worst_tile, tolerance.tile});
    }
    for (const auto& [metric, limit] : tolerance.metrics)
        checks.push_back({name_of(metric), "", metrics.values.at(metric), limit, higher_is_better(metric)});
    if (tolerance.has_idiff_limits()) {
        checks.push_back({"failpercent", fmt::format("% of pixels over {:g}", metrics.threshold),
                          100 * metrics.values.at(Metric::kOverThreshold),
                          tolerance.fail_percent.value_or(0)});
    }
    if (tolerance.hard_fail)
        checks.push_back({"hardfail", "", metrics.values.at(Metric::kMaxAbs), *tolerance.hard_fail});
    return checks;
}

Culprit instance_named(const ImagePair& pair, int instance) {
    return instance_among(instance_names(pair), instance);
}

std::vector<PixelState> pixel_states(const Comparison& c) {
    const ImagePair& pair = c.pair;
    const size_t end = pair.golden.pixel_count();
    std::vector<PixelState> states(end, PixelState::kMasked);
    const auto set = [&](size_t first, Mask lanes, PixelState state) {
        for_each_lane(pair.counted(first, end) & lanes,
                      [&](int lane) { states[first + size_t(lane)] = state; });
    };
    for (size_t i = 0; i < end; i += kLanes) set(i, Mask(true), PixelState::kWithin);
    if (c.tolerance.judges_pixels) mark_by_pixel_limits(c, states);
    for (size_t i = 0; i < end; i += kLanes) {
        Float apart = 0;
        for (int channel = 0; channel < int(pair.golden.channels().size()) && !c.tolerance.judges_pixels;
             ++channel)
            apart = max(apart, abs(Float::load(pair.golden.plane(channel) + i) -
                                   Float::load(pair.capture.plane(channel) + i)));
        set(i, apart > float(c.metrics.threshold), c.passed() ? PixelState::kExcused : PixelState::kFailed);
        if (c.tally.non_finite > 0) set(i, pair.error(i) == kInfinity, PixelState::kFailed);
    }
    return states;
}

Comparison compare_images(Image golden, Image capture, const CompareOptions& options) {
    const Tolerance& tolerance = options.tolerance;
    Comparison c{
        .pair = ImagePair(std::move(golden), std::move(capture), options.selection, tolerance.precision),
        .tolerance = tolerance,
        .metric_options = options.metrics};
    refuse_blind_comparison(c.pair);
    const bool as_idiff = tolerance.fail_percent || tolerance.hard_fail;
    c.metrics = measure(c.pair, options.metrics, tolerance.fail.value_or(as_idiff ? 1e-6 : 1e-3));
    c.tally = tally_pixels(c.pair, tolerance);
    c.checks = run_checks(c.tally, c.metrics, tolerance, c.pair.origin);
    if (c.passed()) return c;
    c.diagnosis = diagnose(c.pair, tolerance, c.notes);
    if (c.diagnosis.empty() && 2 * c.tally.over_in_alpha_alone > c.tally.over())
        c.diagnosis.push_back(describe_alpha(c.pair, c.tally.over_in_alpha_alone));
    if (c.tally.non_finite > 0) c.diagnosis.push_back(describe_non_finite(c.pair, c.tally.non_finite));
    if (c.diagnosis.empty()) c.culprits = find_culprits(c);
    return c;
}

}  // namespace tehon
