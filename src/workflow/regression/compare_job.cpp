#include "workflow/regression/compare_job.h"

#include "compare/magma.h"
#include "image/image_file.h"
#include "load/scene_file/table.h"
#include "workflow/escape.h"
#include "workflow/regression/suite_keys.h"

namespace tehon {
namespace {

Tolerance read_tolerance(Table& table) {
    const auto& key = kToleranceKeys;
    Tolerance tolerance;
    tolerance.precision = table.given(key.preset);
    for (size_t m = 0; m < key.metrics.size(); ++m) {
        if (const std::optional<double> limit = table.given(key.metrics[m]))
            tolerance.metrics[Metric(m)] = *limit;
    }
    tolerance.fail = table.given(key.fail);
    tolerance.fail_percent = table.given(key.failpercent);
    tolerance.hard_fail = table.given(key.hardfail);

    bool names_pixel_limits = table.has(key.tile) || table.has(key.lost);
    tolerance.tile = table.get(key.tile);
    tolerance.lost = tolerance.tile >= kTileOfEdges ? table.given(key.lost) : table.get(key.lost);
    for (size_t k = 0; k < kFragilities; ++k) {
        Table& kind = table.table(key.kinds[k]);
        names_pixel_limits |= !kind.empty();
        tolerance.pixels[k] = {kind.get(kPixelLimitKeys.error, tolerance.pixels[k].error),
                               kind.get(kPixelLimitKeys.share, tolerance.pixels[k].share)};
    }
    // Whoever states limits of their own means those, and not those as well as ours.
    const bool names_other_limits = !tolerance.metrics.empty() || tolerance.has_idiff_limits();
    tolerance.judges_pixels = table.get(key.pixels) || names_pixel_limits || !names_other_limits;
    return tolerance;
}

std::optional<Path> given_path(Table& table, const FileKey& key) {
    const std::optional<FileReference> file = table.given(key);
    return file ? std::optional(Inputs::look_for(*file).value_or(file->folder / file->name)) : std::nullopt;
}

}  // namespace

CompareRequest read_compare_request(const Node& tolerance) {
    const auto& key = kToleranceKeys;
    Table table(tolerance, &key, "tolerance");
    CompareRequest request{{{table.get(key.layer, "")}, {}, read_tolerance(table)}, {}};
    if (const auto r = table.given(key.region))
        request.options.selection.region = {(*r)[0], (*r)[1], (*r)[2], (*r)[3]};
    request.mask = given_path(table, key.mask);
    request.scene = given_path(table, key.scene);
    request.diagnosis_seconds = table.get(key.diagnosis_seconds);
    request.options.metrics = {table.get(key.flip_kind), table.get(key.pixels_per_degree)};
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
