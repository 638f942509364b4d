#include "workflow/compare_job.h"

#include <nlohmann/json.hpp>

#include "compare/magma.h"
#include "image/image_file.h"
#include "workflow/escape.h"

namespace tehon {
namespace {

Tolerance read_tolerance(Table& table) {
    Tolerance tolerance;
    if (table.has("preset")) tolerance.precision = table.choice<Precision>("preset", {});
    for (size_t m = 0; m < kNames<Metric>.size(); ++m) {
        if (table.has(kNames<Metric>[m]))
            tolerance.metrics[Metric(m)] =
                table.number(kNames<Metric>[m], {}, higher_is_better(Metric(m)) ? Range{} : kNotNegative);
    }
    if (table.has("fail")) tolerance.fail = table.number("fail", {}, kNotNegative);
    if (table.has("failpercent")) tolerance.fail_percent = table.number("failpercent", {}, {0, 100});
    if (table.has("hardfail")) tolerance.hard_fail = table.number("hardfail", {}, kNotNegative);

    bool names_pixel_limits = table.has("tile");
    tolerance.tile = table.number("tile", tolerance.tile, kNotNegative);
    for (size_t k = 0; k < kFragilities; ++k) {
        Table& kind = table.table(kNames<Fragility>[k]);
        names_pixel_limits |= !kind.empty();
        tolerance.pixels[k] = {kind.number("error", tolerance.pixels[k].error, kNotNegative),
                               kind.number("share", tolerance.pixels[k].share, kUnit)};
    }
    // Whoever states limits of their own means those, and not those as well as ours.
    const bool names_other_limits =
        !tolerance.metrics.empty() || tolerance.fail || tolerance.fail_percent || tolerance.hard_fail;
    tolerance.judges_pixels = table.boolean("pixels", false) || names_pixel_limits || !names_other_limits;
    return tolerance;
}

struct WorstPixel {
    Vec2i place;
    Vec3f golden, capture;
    std::string kind;
};

WorstPixel worst_pixel(const Comparison& c) {
    const Vec2i at = c.tally.worst_pixel;
    const size_t index = size_t(at.y) * size_t(c.pair.width()) + size_t(at.x);
    return {at + c.pair.origin, ColorView(c.pair.golden)[index], ColorView(c.pair.capture)[index],
            name_of(Fragility(c.pair.kinds(index)[0]))};
}

std::string describe(const Culprit& culprit, const Comparison& c) {
    return fmt::format("{:.0f}% of the pixels that are off are on {}{}",
                       100 * double(culprit.pixels) / double(c.tally.over()), culprit.object,
                       culprit.material.empty() ? "" : " (material " + culprit.material + ")");
}

}  // namespace

CompareRequest read_compare_request(const Node& tolerance) {
    Table table(tolerance, "tolerance");
    CompareRequest request{{{table.text("layer", "")}, {}, read_tolerance(table)}, {}};
    if (table.has("region")) {
        const std::vector<int> r = table.integers("region", 4, 0, kMaxImageSide);
        request.options.selection.region = {r[0], r[1], r[2], r[3]};
    }
    if (table.has("mask")) {
        const FileReference mask = table.file("mask");
        request.mask = Inputs::look_for(mask).value_or(mask.folder / mask.name);
    }
    request.options.metrics = {table.choice<FlipKind>("flip_kind", FlipKind::kAuto),
                               table.number("pixels_per_degree", kDefaultPixelsPerDegree, {10, 500})};
    table.check_all_read();
    return request;
}

Comparison compare_files(const Path& golden, const Path& capture, const CompareRequest& request) {
    std::vector<Path> paths = {golden, capture};
    if (request.mask) paths.push_back(*request.mask);
    std::vector<Image> images(paths.size());
    std::vector<std::exception_ptr> failures(paths.size());
    parallel_for(paths.size(), [&](size_t i) {
        try {
            images[i] = read_image(paths[i]);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    });
    // In order, so that the message does not depend on the threads.
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
    CompareOptions options = request.options;
    if (request.mask) options.selection.mask = &images.back();
    return with_context(fmt::format("{} and {}", golden.string(), capture.string()),
                        [&] { return compare_images(std::move(images[0]), std::move(images[1]), options); });
}

std::string compare_command(const Path& golden, const Path& capture, const Node& tolerance) {
    const auto file = [](const Path& path) {
        return shell_word((path.string().starts_with('-') ? "./" : "") + path.string());
    };
    std::string command = fmt::format("tehon compare {} {}", file(golden), file(capture));
    for (const auto& [key, value] : *tolerance.as<Node::Entries>()) {
        const bool is_word = key != "layer" && value.as<std::string>() != nullptr;
        command += key == "mask"
                       ? " --mask " + file(*read_compare_request(tolerance).mask)
                       : " --tolerance " +
                             shell_word(key + "=" + (is_word ? *value.as<std::string>() : value.to_text()));
    }
    return command;
}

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
    json["seconds"] = {{"flip", c.metrics.flip_seconds}};
    return json;
}

std::string to_text(const Comparison& c) {
    std::string text = fmt::format("{} ({} values, {} preset{})\n", c.passed() ? "PASS" : "FAIL",
                                   c.pair.is_display ? "display" : "linear", name_of(c.pair.precision),
                                   c.pair.has_marks() ? "" : ", edges guessed: the golden has no marks");
    for (const Finding& finding : c.diagnosis)
        text += fmt::format("  cause: {}. {}\n", finding.cause, finding.detail);
    for (const Culprit& culprit : c.culprits) text += fmt::format("  {}\n", describe(culprit, c));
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
    text += fmt::format("  {:<6}{:<15}{:>10}{:>10}{:>10}", "", "limit", "measured", "allowed", "margin");
    for (const Check& k : c.checks) {
        text += fmt::format("\n  {:<6}{:<15}{:>10.6g}{:>10.6g}{:>10.4g}  {}", k.passed() ? "ok" : "FAIL",
                            k.name, float(k.value), k.limit, k.margin(), k.unit);
    }
    return text;
}

std::string failure_summary(const Comparison& c) {
    std::vector<std::string> reasons;
    for (const Finding& finding : c.diagnosis) reasons.push_back(finding.detail);
    if (!reasons.empty()) return join(reasons, " ");
    for (const Check& check : c.checks) {
        if (!check.passed())
            reasons.push_back(fmt::format("{} {:.6g} against {:.6g}", check.name, check.value, check.limit));
    }
    return join(reasons) + (c.culprits.empty() ? "" : "; " + describe(c.culprits[0], c));
}

void write_error_map(const Path& path, const Comparison& c) {
    const float* errors = c.metrics.flip_map.data();
    if (!format_of(path).floats)
        return write_file(path,
                          encode_image(in_magma(errors, c.pair.width(), c.pair.height()), path.string()));
    Image map(c.pair.width(), c.pair.height(), {"R", "G", "B"});
    for (int channel = 0; channel < 3; ++channel) std::copy_n(errors, map.pixel_count(), map.plane(channel));
    write_image(path, map);
}

}  // namespace tehon
