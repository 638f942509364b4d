#include "workflow/jobs/picture_part.h"

#include <nlohmann/json.hpp>

#include "load/scene_file/finishing_scene.h"
#include "pipeline/aovs.h"
#include "workflow/jobs/merge.h"

namespace tehon {
void check_can_be_split(LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    if (scene.render.is_sampled() && (scene.render.noise_target || scene.render.time_limit_seconds))
        fail(
            "--shard: a picture that is split needs a fixed number of samples, with no noise target or time "
            "limit");
    if (scene.probes.bake && scene.render.mode == Mode::kShader && !scene.render.is_exact(Term::kProbes))
        loaded.log.warnings.emplace_back(
            "each shard bakes the probes anew; to save that, run tehon bake first and set probes.file");
}

Json picture_details(const LoadedScene& loaded, const std::map<std::string, std::string>& metadata,
                     const std::vector<std::string>& warnings) {
    return {{"scene", describe_finishing(loaded)}, {"metadata", metadata}, {"warnings", warnings}};
}

RenderOutcome merge_picture(const Parts& parts, const Path& output) {
    const Stopwatch clock;
    inputs_of(parts).refuse(output);
    const Json details = parse_json(parts[0].label().details);
    const Scene scene = read_finishing(details.at("scene"), parts[0].path());
    check_layers_fit(scene.render, output);
    LoadLog log;
    for (const SavedWork& part : parts)
        log.include({.warnings = parse_json(part.label().details).at("warnings")});

    MergedParts store(parts);
    store.expect_bytes(double(scene.render.crop.area()) * sizeof(float) *
                       (scene.render.is_sampled() ? 6.0 * scene.render.replicates
                                                  : double(channel_names(scene.render).size())));
    RenderOutcome outcome{Render(scene, store).finish(), scene.render};
    outcome.seconds.load = clock.seconds();
    annotate(outcome, details.at("metadata"), log.warnings);
    write_picture(outcome, output);
    return outcome;
}
}  // namespace tehon
