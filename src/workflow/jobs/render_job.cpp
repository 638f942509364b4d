#include "workflow/jobs/render_job.h"

#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "image/marks.h"
#include "image/statistics.h"
#include "workflow/jobs/picture_part.h"

namespace tehon {
namespace {

std::string on_one_line(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return text;
}

/// A line for each run of instances that have the same object and material.
std::string describe_instances(const Scene& scene) {
    std::string lines;
    for (auto first = scene.instances.begin(), end = first; first != scene.instances.end(); first = end) {
        end = std::find_if(first, scene.instances.end(), [&](const Instance& instance) {
            return instance.object() != first->object() || instance.material() != first->material();
        });
        lines +=
            on_one_line(scene.object_of(*first).name) + '\t' + on_one_line(scene.material_of(*first).name);
        const ptrdiff_t marks = (end - first) * scene.marks_of(*first);
        lines += marks > 1 ? fmt::format("\t{}\n", marks) : "\n";
    }
    return lines;
}

std::map<std::string, std::string> describe_origin(const LoadedScene& loaded, const Path& file) {
    const Scene& scene = loaded.scene;
    const Display& display = scene.render.output.display;
    std::map<std::string, std::string> metadata = {{"Software", "tehon " + version()},
                                                   {"tehon_scene", file.filename().string()},
                                                   {kSettingsKey, loaded.settings},
                                                   {kDisplayKey, name_of(display.transform)},
                                                   {kExposureKey, fmt::format("{}", display.exposure_stops)}};
    for (size_t i = 0; scene.render.wants(Aov::kObject) && i < scene.objects.size(); ++i)
        metadata[kObjectsKey] += on_one_line(scene.objects[i].name) + "\n";
    if (!scene.render.marks || scene.render.is_sampled()) return metadata;
    metadata[kInstancesKey] = describe_instances(scene);
    return metadata;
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

LoadedScene load_timed(const SceneRequest& request, Cache& cache, RenderOutcome& outcome) {
    const Stopwatch clock;
    LoadedScene loaded = load_scene(request, cache);
    prepare_frame_memory(loaded.scene);
    outcome.seconds = {.load = clock.seconds() - loaded.compile_seconds, .compile = loaded.compile_seconds};
    outcome.settings = loaded.scene.render;
    outcome.log = loaded.log;
    return loaded;
}

}  // namespace

void check_layers_fit(const RenderSettings& settings, const Path& output) {
    if (!format_of(output).layers && !settings.aovs.empty())
        fail("{}: this format has no layers for the AOVs; write an .exr file", output.string());
}

void annotate(RenderOutcome& outcome, std::map<std::string, std::string> metadata,
              const std::vector<std::string>& earlier_warnings) {
    Rendering& rendering = outcome.rendering;
    metadata["tehon_samples"] = std::to_string(rendering.samples);
    rendering.image.metadata = std::move(metadata);
    report_non_finite(outcome.settings.crop, rendering);
    rendering.warnings.insert(rendering.warnings.begin(), earlier_warnings.begin(), earlier_warnings.end());
}

void write_picture(RenderOutcome& outcome, const Path& output, Durability durability) {
    const Stopwatch clock;
    std::ranges::copy(write_image(output, outcome.rendering.image, outcome.settings.output, durability),
                      std::back_inserter(outcome.rendering.warnings));
    outcome.seconds.write = clock.seconds();
}

RenderOutcome render_scene(const SceneRequest& request, Cache& cache, const ProgressCallback& progress) {
    RenderOutcome outcome;
    const LoadedScene loaded = load_timed(request, cache, outcome);
    const Stopwatch clock;
    outcome.rendering = render(loaded.scene, cache, progress);
    outcome.seconds.render = clock.seconds();
    annotate(outcome, describe_origin(loaded, request.file), loaded.log.warnings);
    return outcome;
}

RenderJob::RenderJob(const SceneRequest& request, const Path& output, Cache& cache, const JobOptions& options)
    : cache_(cache) {
    fail_if_stopped();
    check_writable(output);
    outcome.is_part = options.shard.has_value();
    const bool has_layers = outcome.is_part || format_of(output).layers;
    // They load while the scene is loaded and rendered.
    if (!has_layers && format_of(output).needs_codecs)
        codecs_loaded_ = std::async(std::launch::async, [] { codecs(); });
    loaded_ = load_timed(request, cache, outcome);
    RenderSettings& settings = loaded_.scene.render;
    Identity identity = identity_for(loaded_, request, options);
    // On a canvas, the display's keys change the pixels themselves.
    if (const std::optional<Display>& canvas = settings.canvas)
        identity.add("the canvas's display",
                     fmt::format("{} at {} stops", name_of(canvas->transform), canvas->exposure_stops));
    job_.emplace(JobKind::kPicture, std::move(identity), output, options, loaded_.log);
    if (outcome.is_part) {
        check_can_be_split(loaded_);
    } else {
        check_layers_fit(settings, output);
    }
    settings.marks &= has_layers;
    metadata = describe_origin(loaded_, request.file);
}

void RenderJob::render(bool allows_more_samples) {
    const Scene& scene = loaded_.scene;
    const Stopwatch clock;
    Checkpoints& checkpoints = job_->start(uint32_t(scene.render.samples), job_->output().extension());
    outcome.is_resumed = checkpoints.is_resumed();
    if (job_->has_part()) return;

    Render picture(scene, checkpoints, job_->shard());
    checkpoints.write_preview = [&](const Path& file) {
        write_image(file, picture.so_far(), scene.render.output);
    };
    picture.run(cache_, job_->progress());
    if (outcome.is_part) {
        outcome.seconds.render = clock.seconds();
        outcome.rendering.warnings = loaded_.log.warnings;
        std::ranges::copy(picture.warnings(), std::back_inserter(outcome.rendering.warnings));
        // The picture's own task is the first. Any other is a bake, which is spent.
        job_->save_part(picture_details(loaded_, metadata, outcome.rendering.warnings),
                        std::span(checkpoints.tasks).first(1));
        outcome.seconds.write = clock.seconds() - outcome.seconds.render;
        return;
    }
    if ((allows_more_samples || checkpoints.resumes_kept_work()) && scene.render.is_sampled() &&
        checkpoints.is_in_use())
        checkpoints.keep();
    outcome.rendering = picture.finish();
    outcome.seconds.render = clock.seconds();
}

void RenderJob::write() {
    if (!outcome.is_part) {
        annotate(outcome, metadata, loaded_.log.warnings);
        // A checkpoint is removed only once what it led to is safe.
        write_picture(outcome, job_->output(),
                      job_->checkpoints().is_in_use() ? Durability::kOnDisk : Durability::kCached);
    }
    job_->finish();
}

Json to_json(const JobSeconds& s) {
    return {{"load", s.load}, {"compile", s.compile}, {"render", s.render}, {"write", s.write}};
}

Json to_json(const RenderOutcome& outcome, const Path& output) {
    const Rendering& rendering = outcome.rendering;
    Json exact = Json::array();
    for (const Term term : outcome.settings.exact) exact.push_back(name_of(term));
    Json json = {{"output", output.string()},
                 {"size", {outcome.settings.crop.width, outcome.settings.crop.height}},
                 {"mode", name_of(outcome.settings.mode)},
                 {"exact", exact},
                 {"samples", outcome.is_part && outcome.settings.is_sampled() ? outcome.settings.samples
                                                                              : rendering.samples},
                 {"resumed", outcome.is_resumed},
                 {"non_finite_samples", rendering.non_finite_samples},
                 {"seconds", to_json(outcome.seconds)},
                 {"warnings", rendering.warnings}};
    if (rendering.noise) json["noise"] = *rendering.noise;
    return json;
}
}  // namespace tehon
