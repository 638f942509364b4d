#include "workflow/render_job.h"

#include <future>
#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "image/codecs.h"
#include "image/image_file.h"
#include "image/marks.h"
#include "image/statistics.h"

namespace tehon {
namespace {

std::string on_one_line(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return text;
}

void describe_origin(const LoadedScene& loaded, const Path& file, Rendering& rendering) {
    const Scene& scene = loaded.scene;
    auto& metadata = rendering.image.metadata;
    metadata["Software"] = "tehon " + version();
    metadata["tehon_scene"] = file.filename().string();
    metadata["tehon_samples"] = std::to_string(rendering.samples);
    metadata[kSettingsKey] = loaded.settings;
    metadata[kDisplayKey] = name_of(scene.render.display.transform);
    metadata[kExposureKey] = fmt::format("{}", scene.render.display.exposure_stops);
    for (size_t i = 0; scene.render.wants(Aov::kObject) && i < scene.objects.size(); ++i)
        metadata[kObjectsKey] += on_one_line(scene.objects[i].name) + "\n";
    if (!rendering.image.find(kPartChannel)) return;
    std::string& parts = metadata[kPartsKey];
    for (const Part& part : scene.parts)
        parts += fmt::format("{}\t{}\n", on_one_line(scene.object_of(part).name),
                             on_one_line(scene.material_of(part).name));
}

void report_non_finite(const Rect& crop, Rendering& rendering) {
    const NonFinite found = find_non_finite(rendering.image);
    if (found.count == 0) return;
    std::vector<std::string> places;
    for (const Vec2i pixel : found.first)
        places.push_back(fmt::format("{},{}", pixel.x + crop.x, pixel.y + crop.y));
    rendering.non_finite_samples = max(rendering.non_finite_samples, found.count);
    rendering.warnings.push_back(fmt::format(
        "{} samples in {} pixels are NaN or infinite, and are left so: at {}{}", rendering.non_finite_samples,
        found.count, join(places, " "), found.count > places.size() ? " ..." : ""));
}

/// `prepare` is called between loading and rendering.
RenderOutcome run(const SceneRequest& request, AssetCache& cache, const ProgressCallback& progress,
                  const std::function<void(Scene&)>& prepare) {
    RenderOutcome outcome;
    const Stopwatch loading;
    LoadedScene loaded = load_scene(request, cache);
    outcome.seconds.compile = loaded.compile_seconds;
    prepare_frame_memory(loaded.scene);
    outcome.seconds.load = loading.seconds() - loaded.compile_seconds;
    prepare(loaded.scene);

    outcome.rendering = render_loaded(loaded, request.file, progress);
    outcome.seconds.render = outcome.rendering.seconds;
    outcome.settings = loaded.scene.render;
    outcome.log = std::move(loaded.log);
    return outcome;
}

}  // namespace

Json json_of(float x) {
    return std::isfinite(x) ? Json(*parse_number(fmt::format("{}", x))) : Json(fmt::format("{}", x));
}

Json json_of(const Vec3f& v) { return {json_of(v.x), json_of(v.y), json_of(v.z)}; }

Rendering render_loaded(const LoadedScene& loaded, const Path& file, const ProgressCallback& progress) {
    const Stopwatch clock;
    Rendering rendering = render(loaded.scene, progress);
    rendering.seconds = clock.seconds();
    describe_origin(loaded, file, rendering);
    report_non_finite(loaded.scene.render.crop, rendering);
    rendering.warnings.insert(rendering.warnings.begin(), loaded.log.warnings.begin(),
                              loaded.log.warnings.end());
    return rendering;
}

std::string version() { return TEHON_VERSION; }

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

RenderOutcome render_scene(const SceneRequest& request, AssetCache& cache, const ProgressCallback& progress) {
    return run(request, cache, progress, [](Scene&) {});
}

RenderOutcome render_to_file(const SceneRequest& request, const Path& output, AssetCache& cache,
                             const ProgressCallback& progress,
                             const std::map<std::string, std::string>& more_metadata) {
    check_writable(output);
    // The codecs load while the scene does.
    std::future<ImageFormat> format =
        std::async(std::launch::async, [&] { return codecs().format_of(output.string()); });
    RenderOutcome outcome = run(request, cache, progress, [&](Scene& scene) {
        if (format.get().layers) return;
        if (!scene.render.aovs.empty())
            fail("{}: this format has no layers for the AOVs; write an .exr file", output.string());
        scene.render.marks = false;
    });
    refuse_to_overwrite(outcome.log, output);
    outcome.rendering.image.metadata.insert(more_metadata.begin(), more_metadata.end());
    const Stopwatch writing;
    write_image(output, outcome.rendering.image, outcome.settings.display, outcome.settings.compress);
    outcome.seconds.write = writing.seconds();
    return outcome;
}

void refuse_to_overwrite(const LoadLog& log, const Path& output) {
    for (const auto& [input, hash] : log.files) {
        if (std::error_code error; std::filesystem::equivalent(input, output, error))
            fail("{}: the scene reads this file, so it is not overwritten", output.string());
    }
}

Json to_json(const RenderOutcome& outcome, const Path& output) {
    const Rendering& rendering = outcome.rendering;
    Json exact = Json::array();
    for (const Term term : outcome.settings.exact) exact.push_back(name_of(term));
    Json json = {{"output", output.string()},
                 {"size", {rendering.image.width(), rendering.image.height()}},
                 {"mode", name_of(outcome.settings.mode)},
                 {"exact", exact},
                 {"samples", rendering.samples},
                 {"non_finite_samples", rendering.non_finite_samples},
                 {"seconds",
                  {{"load", outcome.seconds.load},
                   {"compile", outcome.seconds.compile},
                   {"render", outcome.seconds.render},
                   {"write", outcome.seconds.write}}},
                 {"warnings", rendering.warnings}};
    if (rendering.noise) json["noise"] = *rendering.noise;
    return json;
}

}  // namespace tehon
