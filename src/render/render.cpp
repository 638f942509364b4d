#include "render/render.h"

#include "pipeline/aovs.h"

namespace tehon {
void prepare_frame_memory(const Scene& scene) {
    const RenderSettings& settings = scene.render;
    const size_t more_planes = settings.marks ? 4 : size_t{scene.fog.has_value()};
    if (!settings.is_sampled())
        Block::prepare(channel_names(settings).size() + more_planes, settings.crop.area() * sizeof(float));
}

Render::Render(const Scene& scene, TaskStore& store, Shard shard) : scene_(scene), store_(store) {
    if (scene.render.is_sampled()) {
        sampled_.emplace(scene.render, store, shard);
    } else {
        drawn_.emplace(scene, store, shard);
    }
}

void Render::run(Cache& cache, const ProgressCallback& progress) {
    stage_.emplace(scene_, cache, store_, progress);
    sampled_ ? sampled_->sample(*stage_, progress) : drawn_->draw(*stage_, progress);
}

const Image& Render::so_far() { return sampled_ ? sampled_->so_far() : drawn_->so_far(); }

std::vector<std::string> Render::warnings() const {
    std::vector<std::string> all;
    if (!stage_) return all;
    if (stage_->points_outside_volume > 0) {
        all.push_back(fmt::format(
            "{:.3g}% of the picture lies outside the probe volume, and is lit there by the ambient probe{}",
            min(100.0 * double(stage_->points_outside_volume) / double(stage_->points_shaded), 100.0),
            scene_.probes.bake ? "; without probes.min and max, the volume fits the scene" : ""));
    }
    if (!stage_->tracer) return all;
    const RootTrouble& trouble = stage_->tracer->trouble();
    const auto report = [&](size_t count, std::string_view what) {
        if (count > 0) all.push_back(fmt::format("while finding true surfaces, {} {}", count, what));
    };
    report(trouble.not_a_number, "evaluations of a field gave NaN, which counts as empty space");
    report(trouble.exhausted, "rays ran out of steps and count as misses; raise truth.tolerance");
    report(trouble.steeper_than_allowed,
           "steps met a slope above truth.lipschitz, or a jump; features thinner than truth.max_step may be "
           "lost there");
    return all;
}

Rendering Render::finish() {
    Rendering result;
    if (sampled_) {
        result = sampled_->finish();
    } else {
        FrameBuffers frame = drawn_->finish();
        result = {.image = std::move(frame.image), .pixel_log = std::move(frame.pixel_log)};
    }
    result.warnings = warnings();
    result.bake_seconds = stage_ ? stage_->bake_seconds : 0;
    return result;
}

Rendering render(const Scene& scene, Cache& cache, const ProgressCallback& progress) {
    TaskStore nothing_saved;
    Render picture(scene, nothing_saved);
    picture.run(cache, progress);
    return picture.finish();
}
}  // namespace tehon
