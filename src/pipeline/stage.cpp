#include "pipeline/stage.h"

#include "base/cost.h"
#include "base/stopwatch.h"
#include "pipeline/aovs.h"
#include "pipeline/exact_shadows.h"
#include "pipeline/shadow_pass.h"
#include "scene/probe_encoding.h"
#include "shading/models.h"
#include "shadows/shadow_rays.h"

namespace tehon {
namespace {

bool reads_volume(const Scene& scene) {
    return scene.render.mode == Mode::kShader && scene.probes.has_volume() &&
           !scene.render.is_exact(Term::kProbes);
}

bool follows_paths(const Scene& scene) {
    return scene.render.mode == Mode::kPath || (reads_volume(scene) && scene.probes.bake) ||
           scene.render.splits_probe_error() || std::ranges::any_of(scene.render.exact, [](Term term) {
               return term != Term::kCoverage && term != Term::kSdf;
           });
}

bool reads_shadows(const Scene& scene, ShadowMethod method) {
    return scene.render.mode == Mode::kShader && scene.shadows.method == method &&
           std::ranges::any_of(scene.lights, &Light::casts_shadows) &&
           (scene.fog || std::ranges::any_of(scene.materials, [](const Material& m) {
                return shadow_use(m) != ShadowUse::kNever;
            }));
}

bool casts_rays(const Scene& scene) {
    return follows_paths(scene) || !scene.render.exact.empty() || scene.render.wants(Aov::kLeak) ||
           reads_shadows(scene, ShadowMethod::kRays);
}

}  // namespace

Stage::Stage(const Scene& of_scene, Cache& cache, TaskStore& store, const ProgressCallback& progress)
    : scene(of_scene),
      surfaces(scene, casts_rays(scene)),
      pbr(scene.materials, follows_paths(scene)),
      traits(shader_traits(scene)),
      has_vertex_work(std::ranges::any_of(traits, &ShaderTraits::works_at_vertices)),
      has_self_lit_objects(std::ranges::any_of(scene.objects, &Object::is_self_lit)),
      cache_(cache),
      logs_terms_(scene.render.inspects || std::ranges::any_of(scene.render.aovs, is_logged)) {
    if (casts_rays(scene)) tracer.emplace(scene, cache);
    if (follows_paths(scene) && scene.before_encoding) {
        linear_ = std::make_unique<Stage>(scene.in_linear_light(), cache, store, progress);
        transport = linear_->transport;
    } else if (follows_paths(scene)) {
        transport = &own_transport_.emplace(scene, *tracer, surfaces, pbr);
    }
    if (scene.render.is_exact(Term::kReflections)) lobe_albedos.add_reflector();
    if (reads_volume(scene)) prepare_probes(scene.probes.bake ? bake(store, progress) : scene.probes.data);
    if (!reads_shadows(scene, ShadowMethod::kMap) || scene.render.is_exact(Term::kShadows)) return;
    for (const Light& light : scene.lights) {
        const bool has_maps = light.casts_shadows && light.mode != LightMode::kBaked;
        shadow_maps_.push_back(has_maps ? std::make_unique<LightMaps>(scene, light) : nullptr);
        if (has_maps)
            draw_shadow_maps(surfaces, light, *shadow_maps_.back(),
                             scene.render.is_exact(Term::kSdf) ? &tracer->trouble() : nullptr);
    }
}

std::shared_ptr<const ProbeData> Stage::bake(TaskStore& store, const ProgressCallback& progress) {
    const ProbeSettings& settings = scene.probes;
    return cache_.get<ProbeData>(CacheKey("bake").add(settings.bake->identity), [&] {
        const Stopwatch clock;
        const Uncounted not_the_frames;
        bake_.emplace(lay_out_probes(transport->scene), *settings.bake, settings.custom_values(), store,
                      Shard{});
        bake_->capture(*transport, progress);
        auto data = std::make_shared<ProbeData>(bake_->finish());
        bake_seconds = clock.seconds();
        return data;
    });
}

void Stage::prepare_probes(std::shared_ptr<const ProbeData> data) {
    if (data->encoding != scene.probes.encoding) {
        if (scene.render.splits_probe_error()) unquantized_probes.emplace(data, scene.probes);
        data = cache_.get<ProbeData>(CacheKey("apv").hold(data),
                                     [&] { return std::make_shared<ProbeData>(encoded_as_apv(*data)); });
    }
    probes.emplace(data, scene.probes);
    // Unity's textures take 16 bytes a probe, and as many again for L2.
    const size_t terms = scene.probes.values_per_probe();
    add_cost(Cost::kBytesStored,
             data->probes.size() * (data->encoding == ProbeEncoding::kFloat ? terms * sizeof(Vec3f)
                                    : terms == kShTerms                     ? 32
                                                                            : 16));
}

const Reflections& Stage::reflections() const {
    std::call_once(reflections_made_, [this] {
        reflections_ = cache_.get<Reflections>(scene.environment.cache_key("reflections"), [&] {
            return std::make_shared<Reflections>(scene.environment);
        });
    });
    return *reflections_;
}

bool Stage::casts_shadows(const Light& light) const {
    return scene.render.is_exact(Term::kShadows) ||
           (light.casts_shadows && scene.shadows.method != ShadowMethod::kNone);
}

void Stage::find_shadows(int index, std::span<ShadowQuery> queries) const {
    const Light& light = scene.lights[size_t(index)];
    add_cost(Cost::kShadowLookups, queries.size() * kLanes);
    if (scene.render.is_exact(Term::kShadows))
        return find_exact_shadows(*transport, light, scene.render.term_samples, queries);
    if (const LightMaps* maps = maps_of(index)) return maps->find_visibility(queries, light.shadow_strength);
    trace_shadows(*tracer, queries);
    for (ShadowQuery& query : queries) query.visibility = lerp(1, query.visibility, light.shadow_strength);
}

}  // namespace tehon
