#include "pipeline/stage.h"

#include "bake/baker.h"
#include "shading/models.h"
#include "shadows/shadow_rays.h"

namespace tehon {

namespace {

bool bakes(const Scene& scene) {
    return scene.render.mode == Mode::kShader && scene.probes.bake && !scene.render.is_exact(Term::kProbes);
}

bool follows_paths(const Scene& scene) {
    return scene.render.mode == Mode::kPath || bakes(scene) || scene.render.is_exact(Term::kProbes) ||
           scene.render.is_exact(Term::kFog);
}

bool reads_shadows(const Scene& scene) {
    return scene.shadows.method != ShadowMethod::kNone &&
           std::ranges::any_of(scene.lights, &Light::casts_shadows) &&
           (scene.fog || std::ranges::any_of(scene.materials, [](const Material& m) {
                return shadow_use(m) != ShadowUse::kNever;
            }));
}

bool casts_rays(const Scene& scene) {
    return follows_paths(scene) || !scene.render.exact.empty() ||
           (scene.shadows.method == ShadowMethod::kRays && reads_shadows(scene));
}

}  // namespace

Stage::Stage(const Scene& of_scene, const ProgressCallback& progress)
    : scene(of_scene), surfaces(scene, casts_rays(scene)), pbr(scene.materials) {
    if (casts_rays(scene)) tracer.emplace(scene);
    if (follows_paths(scene)) transport.emplace(scene, *tracer, surfaces, pbr);
    if (bakes(scene))
        probes.emplace(std::make_shared<ProbeData>(bake_probes(*transport, progress)), scene.probes);
    if (scene.render.mode == Mode::kShader && !pbr.empty()) reflections.emplace(scene.environment);
}

bool Stage::casts_shadows(const Light& light) const {
    return scene.render.is_exact(Term::kShadows) ||
           (light.casts_shadows && scene.shadows.method != ShadowMethod::kNone);
}

void Stage::find_shadows(int index, std::span<ShadowQuery> queries) const {
    const Light& light = scene.lights[size_t(index)];
    if (scene.render.is_exact(Term::kShadows)) {
        return light.cap_height > 0 ? integrate_shadows(*tracer, light, scene.render.term_samples, queries)
                                    : trace_shadows(*tracer, queries);
    }
    trace_shadows(*tracer, queries);
    for (ShadowQuery& query : queries) query.visibility = lerp(1, query.visibility, light.shadow_strength);
}

}  // namespace tehon
