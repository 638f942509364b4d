#include "workflow/regression/compare_job.h"

#include "compare/magma.h"
#include "image/image_file.h"
#include "load/scene_file/table.h"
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

    bool names_pixel_limits = table.has("tile") || table.has("lost");
    tolerance.tile = table.number("tile", tolerance.tile, kNotNegative);
    tolerance.lost = table.number("lost", tolerance.lost, kNotNegative);
    if (tolerance.tile >= kTileOfEdges && !table.has("lost")) tolerance.lost.reset();
    for (size_t k = 0; k < kFragilities; ++k) {
        Table& kind = table.table(kNames<Fragility>[k]);
        names_pixel_limits |= !kind.empty();
        tolerance.pixels[k] = {kind.number("error", tolerance.pixels[k].error, kNotNegative),
                               kind.number("share", tolerance.pixels[k].share, kUnit)};
    }
    // Whoever states limits of their own means those, and not those as well as ours.
    const bool names_other_limits = !tolerance.metrics.empty() || tolerance.has_idiff_limits();
    tolerance.judges_pixels = table.boolean("pixels", false) || names_pixel_limits || !names_other_limits;
    return tolerance;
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
    if (table.has("scene")) {
        const FileReference scene = table.file("scene");
        request.scene = Inputs::look_for(scene).value_or(scene.folder / scene.name);
    }
    request.diagnosis_seconds = table.number("diagnosis_seconds", request.diagnosis_seconds, kNotNegative);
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
        const bool is_word = key != "layer" && key != "scene" && value.as<std::string>() != nullptr;
        command += key == "mask"
                       ? " --mask " + file(*read_compare_request(tolerance).mask)
                       : " --tolerance " +
                             shell_word(key + "=" + (is_word ? *value.as<std::string>() : value.to_text()));
    }
    return command;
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
