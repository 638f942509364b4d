#include "workflow/study_renderer.h"

#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "pipeline/stage.h"
#include "workflow/approximations.h"

namespace tehon {
namespace {

constexpr const char* kCostKey = "tehon_cost";

}  // namespace

void StudyRenderer::share_bake(const SceneRequest& request, LoadedScene& loaded) {
    Scene& scene = loaded.scene;
    if (!scene.probes.bake || scene.render.mode == Mode::kPath || scene.render.is_exact(Term::kProbes))
        return;
    std::string inputs =
        fmt::format("{} {} {}", request.file.string(), scene.render.max_bounces, scene.render.seed);
    for (const std::string& line : split(loaded.settings, '\n')) {
        const std::optional<Approximation> approximation = approximation_of(line.substr(0, line.find(" = ")));
        if (!line.starts_with("render.") && (!approximation || approximation->changes_bake)) inputs += line;
    }
    std::shared_ptr<const ProbeData>& baked = bakes_[inputs];
    if (!baked) {
        Scene plain = scene;
        plain.probes.encoding = ProbeEncoding::kFloat;
        plain.shadows.method = ShadowMethod::kNone;
        baked = std::make_shared<ProbeData>(Stage(plain, progress_).probes->data());
    }
    scene.probes.data = baked;
    scene.probes.bake.reset();
}

CostedPicture StudyRenderer::render(const SceneRequest& request, size_t replicate) {
    std::string identity = request.file.string();
    for (const Node& node : request.overrides) identity += node.to_text();
    const Path file = folder_ / fmt::format("{:016x}-{}.exr", hash_bytes(identity), replicate);
    if (stamps_.is_current(file, request)) {
        ++reused;
        Image image = read_image(file);
        const Json cost = Json::parse(image.metadata.at(kCostKey));
        log.include({.warnings = cost["warnings"]});
        return {std::move(image), cost["seconds"], cost["counts"]};
    }
    LoadedScene loaded = load(request);
    share_bake(request, loaded);
    loaded.scene.render.seed += uint32_t(replicate);
    loaded.scene.render.marks = false;
    loaded.scene.render.aovs.clear();
    const Costs before = costs_so_far();

    Rendering rendering = render_loaded(loaded, request.file, progress_);
    CostedPicture made{std::move(rendering.image), rendering.seconds, {}};
    std::ranges::transform(costs_so_far(), before, made.costs.begin(), std::minus());
    made.image.metadata[kCostKey] =
        json_text({{"seconds", made.seconds}, {"counts", made.costs}, {"warnings", rendering.warnings}});
    make_folders(folder_);
    write_image(file, made.image);
    stamps_.write(file, request, loaded.log);
    log.include({.warnings = rendering.warnings});
    ++rendered;
    return made;
}

}  // namespace tehon
