// A comparison in sentences, and as JSON.
#include <nlohmann/json.hpp>

#include "workflow/regression/compare_job.h"

namespace tehon {
namespace {

constexpr const char* kMatches = "The capture matches the golden.";

/// By Fragility.
constexpr std::array<const char*, kFragilities> kPixelsOfKind = {"smoothly shaded pixels",
                                                                 "textured pixels",
                                                                 "pixels on distance fields",
                                                                 "pixels in shadowed fog",
                                                                 "pixels on the edges of toon bands",
                                                                 "pixels on the edges of shadows",
                                                                 "pixels where a march nearly ran out",
                                                                 "pixels on the edges of objects"};

struct WorstPixel {
    Vec2i place;
    Vec3f golden, capture;
    std::string kind;
};

WorstPixel worst_pixel(const Comparison& c) {
    const Vec2i at = c.tally.worst_pixel;
    const size_t index = size_t(at.y) * size_t(c.pair.width()) + size_t(at.x);
    return {at + c.pair.origin, ColorView(c.pair.golden)[index], ColorView(c.pair.capture)[index],
            name_of(c.pair.kind_at(index))};
}

std::string describe_culprit(const Culprit& culprit, const Comparison& c) {
    return fmt::format("{:.0f}% of the pixels that are off are on {}{}",
                       100 * double(culprit.pixels) / double(c.tally.over()), culprit.object,
                       culprit.material.empty() ? "" : " (material " + culprit.material + ")");
}

std::string describe_loss(const Comparison& c) {
    const LostDetail& lost = c.tally.lost;
    const auto width = size_t(c.pair.width());
    const std::string place = fmt::format("{},{}", int(lost.example % width) + c.pair.origin.x,
                                          int(lost.example / width) + c.pair.origin.y);
    const auto peak = [&](const Image& image) {
        return max_component(ColorView(image, {0, 1, 2})[lost.example]);
    };
    switch (lost.loss) {
        case Loss::kObject: {
            const Culprit instance = instance_named(c.pair, c.pair.instance_at(lost.example));
            return fmt::format("A piece of {} (material {}), at {}, is missing or has another colour",
                               instance.object, instance.material, place);
        }
        case Loss::kHighlight:
            return fmt::format("A highlight of {:.3g} at {} is only {:.3g} in the capture",
                               peak(c.pair.golden), place, peak(c.pair.capture));
        case Loss::kBlock: return fmt::format("A spot at {} is in one picture and not in the other", place);
        case Loss::kLine:
            return fmt::format("A thin line at {} is in one picture and not in the other", place);
        case Loss::kSpecks: break;
    }
    return fmt::format("Many specks, the first at {}, are in one picture and not in the other", place);
}

std::string describe_failure(const Check& check, const Comparison& c) {
    const Tolerance defaults;
    const auto allows = [&](bool is_default) {
        return fmt::format("{} {} limit allows {:.10g}", is_default ? "the default" : "your", check.name,
                           check.limit);
    };
    for (size_t k = 0; k < kFragilities; ++k) {
        if (check.name != kNames<Fragility>[k]) continue;
        return fmt::format("{} of the {} {} are off by more than {:g}%, and {}.", c.tally.kinds[k].over,
                           c.tally.kinds[k].pixels, kPixelsOfKind[k], 100 * c.tolerance.pixels[k].error,
                           allows(c.tolerance.pixels[k] == defaults.pixels[k]));
    }
    if (check.name == "lost")
        return fmt::format("{}. No shift of an edge explains {} pixels, and {}.", describe_loss(c),
                           c.tally.lost.pixels.size(), allows(check.limit == defaults.lost));
    if (check.name == "tile") {
        const Vec2i corner = c.tally.worst_tile_corner + c.pair.origin;
        return fmt::format("A patch is wrong: the 16x16 tile at {},{} has {:g} pixels that are off, and {}.",
                           corner.x, corner.y, check.value, allows(check.limit == defaults.tile));
    }
    if (check.name == "failpercent")
        return fmt::format("{:.4g}% of the pixels differ by more than {:g}, and {}%.", check.value,
                           c.metrics.threshold, allows(false));
    if (check.name == "hardfail")
        return fmt::format("A pixel differs by {:.6g}, and {}.", check.value, allows(false));
    return fmt::format("The {} of the two pictures is {:.6g}, and your limit is at {} {:g}.", check.name,
                       check.value, check.is_minimum ? "least" : "most", check.limit);
}

/// Of the limits that were broken, the one that tells most: a kind of pixel, by how many are off, and
/// otherwise the first.
std::optional<std::string> main_failure(const Comparison& c) {
    const Check* chosen = nullptr;
    const auto is_of_kind = [](const Check& check) {
        return std::ranges::count(kNames<Fragility>, check.name) > 0;
    };
    for (const Check& check : c.checks) {
        if (check.passed() || check.name == "finite") continue;
        if (chosen == nullptr || (is_of_kind(check) && check.value > chosen->value)) chosen = &check;
    }
    return chosen == nullptr ? std::nullopt : std::optional(describe_failure(*chosen, c));
}

std::string describe_limits(const Comparison& c) {
    const Tolerance &used = c.tolerance, defaults;
    std::vector<std::string> own;
    for (size_t k = 0; k < kFragilities; ++k) {
        if (used.pixels[k] != defaults.pixels[k]) own.emplace_back(kNames<Fragility>[k]);
    }
    if (used.tile != defaults.tile) own.emplace_back("tile");
    if (used.lost && used.lost != defaults.lost) own.emplace_back("lost");
    for (const auto& [metric, limit] : used.metrics) own.push_back(name_of(metric));
    if (used.has_idiff_limits()) own.emplace_back("failpercent");
    if (used.hard_fail) own.emplace_back("hardfail");
    const std::string whose =
        own.empty()
            ? "the defaults for each kind of pixel"
            : fmt::format("yours for {}, {}", join(own),
                          !used.judges_pixels ? "in place of the defaults for each kind of pixel"
                          : used.lost
                              ? "and the defaults for the rest"
                              : "and the defaults for the rest but lost, which so wide a tile turns off");
    return fmt::format("{}, on {} values with the {} preset", whose, c.pair.is_display ? "display" : "linear",
                       name_of(c.pair.precision));
}

std::vector<std::string> notes_of(const Comparison& c) {
    std::vector<std::string> notes = c.notes;
    if (!c.pair.has_marks()) notes.emplace_back("The golden has no marks, so its edges were guessed.");
    if (!c.pair.unmatched_alpha.channels().empty())
        notes.emplace_back("The golden's alpha was not compared, since the capture has none.");
    return notes;
}

}  // namespace

Json to_json(const Comparison& c) {
    Json json = {{"passed", c.passed()},
                 {"size", {c.pair.width(), c.pair.height()}},
                 {"space", c.pair.is_display ? "display" : "linear"},
                 {"preset", name_of(c.pair.precision)},
                 {"marked", c.pair.has_marks()},
                 {"flip_kind", c.metrics.flip_is_hdr ? "hdr" : "ldr"}};
    for (const auto& [metric, value] : c.metrics.values) json["metrics"][name_of(metric)] = value;
    json["threshold"] = c.metrics.threshold;
    for (const Check& check : c.checks) {
        json["limits"].push_back({{"name", check.name},
                                  {"value", check.value},
                                  {"limit", check.limit},
                                  {"margin", check.margin()},
                                  {"passed", check.passed()}});
    }
    const WorstPixel worst = worst_pixel(c);
    json["worst_pixel"] = {{"x", worst.place.x},
                           {"y", worst.place.y},
                           {"kind", worst.kind},
                           {"error", c.tally.worst_error},
                           {"golden", {worst.golden.x, worst.golden.y, worst.golden.z}},
                           {"capture", {worst.capture.x, worst.capture.y, worst.capture.z}}};
    json["diagnosis"] = json["culprits"] = Json::array();
    for (const Finding& finding : c.diagnosis)
        json["diagnosis"].push_back({{"cause", finding.cause}, {"detail", finding.detail}});
    for (const Culprit& culprit : c.culprits)
        json["culprits"].push_back(
            {{"object", culprit.object}, {"material", culprit.material}, {"pixels", culprit.pixels}});
    json["notes"] = notes_of(c);
    json["verdict"] = c.passed() ? kMatches : failure_summary(c);
    json["limits_applied"] = describe_limits(c);
    json["seconds"] = {{"flip", c.metrics.flip_seconds}};
    return json;
}

std::string to_text(const Comparison& c) {
    const std::optional<std::string> failure = main_failure(c);
    std::string text =
        c.passed() ? fmt::format("PASS: {}\n", kMatches)
                   : fmt::format("FAIL: {}\n", failure.value_or("No limit allows a NaN or an infinity."));
    for (const Finding& finding : c.diagnosis)
        text += fmt::format("  cause: {}. {}\n", finding.cause, finding.detail);
    for (const Culprit& culprit : c.culprits) text += fmt::format("  {}\n", describe_culprit(culprit, c));
    for (const std::string& note : notes_of(c)) text += fmt::format("  note: {}\n", note);
    text += fmt::format("  limits: {}\n", describe_limits(c));
    std::vector<std::string> figures;
    for (const auto& [metric, value] : c.metrics.values)
        figures.push_back(fmt::format("{} {:.4g}", name_of(metric), value));
    text += fmt::format("  {}\n", join(figures));
    if (c.tally.worst_error > 0) {
        const WorstPixel w = worst_pixel(c);
        const auto color = [&](const Vec3f& v) {
            return fmt::format("({:.5g}, {:.5g}, {:.5g})", v.x, v.y, v.z);
        };
        text += fmt::format("  worst pixel {},{} ({}): golden {}, capture {}\n", w.place.x, w.place.y, w.kind,
                            color(w.golden), color(w.capture));
    }
    const auto row = [](const std::string& mark, const std::string& name, const std::string& value,
                        const std::string& limit, const std::string& margin) {
        return fmt::format("  {:<5} {:<14} {:>10} {:>10} {:>10}", mark, name, value, limit, margin);
    };
    // Counts are given whole.
    const auto figure = [](double x) {
        return x == floor(x) ? fmt::format("{:.10g}", x) : fmt::format("{:.6g}", x);
    };
    text += row("", "limit", "measured", "allowed", "margin");
    for (const Check& k : c.checks)
        text += fmt::format(
            "\n{}  {}",
            row(k.passed() ? "ok" : "FAIL", k.name, figure(k.value), figure(k.limit), figure(k.margin())),
            k.unit);
    return text;
}

std::string failure_summary(const Comparison& c) {
    std::vector<std::string> sentences;
    for (const Finding& finding : c.diagnosis) sentences.push_back(finding.detail);
    if (const std::optional<std::string> failure = main_failure(c)) sentences.push_back(*failure);
    if (!c.culprits.empty()) sentences.push_back(describe_culprit(c.culprits[0], c) + ".");
    return join(sentences, " ");
}

}  // namespace tehon
