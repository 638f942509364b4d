#include "pipeline/fragment_shader.h"

#include "pipeline/indirect_light.h"
#include "shading/models.h"

namespace tehon {

FragmentShader::FragmentShader(const Stage& stage) : stage_(stage) {
    if (stage.transport) tracer_.emplace(*stage.transport);
    for (size_t i = 0; i < stage.scene.lights.size(); ++i) {
        if (stage.scene.lights[i].mode != LightMode::kBaked) lights_.push_back(int(i));
    }
}

void FragmentShader::find_lights(std::span<Fragment> fragments) {
    const Scene& scene = stage_.scene;
    const Light* main = scene.main_light();
    incident_.resize(fragments.size() * lights_.size());
    queries_.resize(fragments.size());
    std::array<Mask, kBatch> when_facing, always;
    for (size_t f = 0; f < fragments.size(); ++f) {
        Fragment& fragment = fragments[f];
        fragment.shadow_state = 0;
        fragment.in_penumbra = when_facing[f] = always[f] = false;
        for_each_distinct(fragment.surface.material, fragment.surface.valid, [&](int material, Mask lanes) {
            const ShadowUse use = shadow_use(scene.materials[size_t(material)]);
            if (use != ShadowUse::kNever) (use == ShadowUse::kAlways ? always : when_facing)[f] |= lanes;
        });
    }
    for (size_t l = 0; l < lights_.size(); ++l) {
        const Light& light = scene.lights[size_t(lights_[l])];
        bool wanted = false;
        for (size_t f = 0; f < fragments.size(); ++f) {
            const Surface& surface = fragments[f].surface;
            const Incidence seen = incidence(scene.convention, light, surface.position);
            incident_[f * lights_.size() + l] = {&light, seen.direction, seen.attenuation, 1, &light == main};
            ShadowQuery& query = queries_[f];
            query.lanes = (always[f] | (when_facing[f] & (dot(surface.normal, seen.direction) > 0))) &
                          (seen.attenuation > 0);
            if (none(query.lanes) || !stage_.casts_shadows(light)) continue;
            wanted = true;
            const Vec3 origin = surface.ray_origin(seen.direction);
            const Incidence from_origin = incidence(scene.convention, light, origin);
            query = {query.lanes,
                     origin,
                     from_origin.direction,
                     from_origin.distance,
                     fragments[f].stream + uint32_t(l),
                     1};
        }
        if (!wanted) continue;
        stage_.find_shadows(lights_[l], queries_);
        for (size_t f = 0; f < fragments.size(); ++f) {
            const ShadowQuery& query = queries_[f];
            const Float visibility = select(query.lanes, query.visibility, 1);
            incident_[f * lights_.size() + l].shadow = visibility;
            fragments[f].shadow_state ^= keep(visibility < 1, Int(int(l % 15) + 1));
            fragments[f].in_penumbra |= (visibility < 1) & (visibility > 1.001f - light.shadow_strength);
        }
    }
}

void FragmentShader::shade_one(Fragment& fragment, std::span<const IncidentLight> lights, PixelLog* log) {
    const Surface& surface = fragment.surface;
    const FragmentIndirectLight indirect(stage_, fragment, tracer_ ? &*tracer_ : nullptr);
    Shaded& all = fragment.shaded = {};
    for_each_distinct(surface.material, surface.valid, [&](int index, Mask lanes) {
        const Material& material = stage_.scene.materials[size_t(index)];
        const ShadingPoint point{stage_.scene,  stage_.pbr, material, surface, lanes,
                                 fragment.view, lights,     indirect, log};
        Shaded shaded =
            std::visit([&](const auto& model) { return tehon::shade(model, point); }, material.shading);
        shaded.direct += surface.emission;
        if (material.alpha_mode == AlphaMode::kBlend) {
            const Float alpha = saturate(surface.alpha);
            shaded.direct *= alpha;
            shaded.indirect *= alpha;
            shaded.see_through = lerp(Vec3(1), shaded.see_through, alpha);
        }
        assign(lanes, all.direct, shaded.direct);
        assign(lanes, all.indirect, shaded.indirect);
        assign(lanes, all.see_through, shaded.see_through);
        assign(lanes, all.toon, shaded.toon);
    });
    fragment.color = all.direct + all.indirect;
}

void FragmentShader::shade(std::span<Fragment> fragments, std::span<PixelLog* const> logs) {
    for (size_t first = 0; first < fragments.size(); first += kBatch) {
        const std::span<Fragment> batch = fragments.subspan(first, min(kBatch, fragments.size() - first));
        find_lights(batch);
        for (size_t f = 0; f < batch.size(); ++f) {
            shade_one(batch[f], std::span(incident_).subspan(f * lights_.size(), lights_.size()),
                      logs.empty() ? nullptr : logs[first + f]);
        }
    }
}

}  // namespace tehon
