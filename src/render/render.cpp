#include "render/render.h"

#include "pipeline/aovs.h"
#include "pipeline/shader_frame.h"
#include "render/sampled_frame.h"

namespace tehon {
namespace {

void report_root_trouble(const RootTrouble& trouble, std::vector<std::string>& warnings) {
    const auto report = [&](size_t count, std::string_view what) {
        if (count > 0) warnings.push_back(fmt::format("while finding true surfaces, {} {}", count, what));
    };
    report(trouble.not_a_number, "evaluations of a field gave NaN, which counts as empty space");
    report(trouble.exhausted, "rays ran out of steps and count as misses; raise truth.tolerance");
    report(trouble.steeper_than_allowed,
           "steps met a slope above truth.lipschitz, or a jump; features thinner than truth.max_step may be "
           "lost there");
}

Rendering rendering_of(FrameBuffers frame) {
    return {.image = std::move(frame.image), .pixel_log = std::move(frame.pixel_log)};
}

}  // namespace

void prepare_frame_memory(const Scene& scene) {
    const RenderSettings& settings = scene.render;
    if (settings.mode == Mode::kShader)
        Block::prepare(channel_names(settings).size() + (settings.marks ? 4
                                                         : scene.fog    ? 1
                                                                        : 0),
                       settings.crop.area() * sizeof(float));
}

Rendering render(const Scene& scene, const ProgressCallback& progress) {
    const Stage stage(scene, progress);
    const bool is_sampled = scene.render.mode == Mode::kPath || scene.render.is_exact(Term::kCoverage);
    Rendering result = is_sampled ? sample_frame(stage, progress) : rendering_of(draw_frame(stage, progress));
    if (stage.tracer) report_root_trouble(stage.tracer->trouble(), result.warnings);
    return result;
}

}  // namespace tehon
