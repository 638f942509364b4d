#include "pipeline/stage.h"

#include "bake/baker.h"
#include "shading/models.h"
#include "shadows/shadow_rays.h"

namespace tehon {

Stage::Stage(const Scene& of_scene, const ProgressCallback& progress)
    : scene(of_scene), surfaces(scene), pbr(scene.materials) {
    const RenderSettings& render = scene.render;
    const bool is_shader = render.mode == Mode::kShader;
    const bool bakes = is_shader && scene.probes.bake && !render.is_exact(Term::kProbes);
    const bool follows_paths =
        !is_shader || bakes || render.is_exact(Term::kProbes) || render.is_exact(Term::kFog);
    const bool reads_shadows = scene.fog || std::ranges::any_of(scene.materials, [](const Material& m) {
                                   return shadow_use(m) != ShadowUse::kNever;
                               });
    const bool traces_shadows = reads_shadows && std::ranges::any_of(scene.lights, [&](const Light& light) {
                                    return casts_shadows(light);
                                });
    if (follows_paths || traces_shadows || !render.exact.empty()) tracer.emplace(scene);
    if (follows_paths) transport.emplace(scene, *tracer, surfaces, pbr);
    if (bakes) probes.emplace(std::make_shared<ProbeData>(bake_probes(*transport, progress)), scene.probes);
    if (is_shader && !pbr.empty()) reflections.emplace(scene.environment);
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
