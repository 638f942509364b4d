#include "pipeline/fragment_shader.h"

#include "pipeline/probe_diagnosis.h"
#include "shading/models.h"

namespace tehon {
namespace {

/// Of the factors that do not depend on the destination.
Vec3 factor_of(BlendFactor factor, const Vec3& color, Float alpha) {
    switch (factor) {
        case BlendFactor::kOne: return Vec3(1);
        case BlendFactor::kSrcColor: return color;
        case BlendFactor::kSrcAlpha: return Vec3(alpha);
        case BlendFactor::kOneMinusSrcColor: return Vec3(1) - color;
        case BlendFactor::kOneMinusSrcAlpha: return Vec3(1 - alpha);
        case BlendFactor::kZero:
        case BlendFactor::kDstColor: break;
    }
    return Vec3(0);
}

}  // namespace

FragmentShader::FragmentShader(const Stage& stage) : stage_(stage), lights_(stage) {
    if (stage.transport != nullptr) tracer_.emplace(*stage.transport);
    indirect_.reserve(kBatch);
}

TEHON_INLINE void FragmentShader::finish(const ShadingPoint& point, Shaded shaded, Float alpha,
                                         Fragment& fragment) const {
    const Material& material = point.material;
    shaded.direct += point.surface.emission;
    if (material.is_hull) {
        const Outline& outline = *material.outline;
        shaded.direct = lerp(Vec3(1), shaded.direct, outline.lighting_mix) * outline.color;
        shaded.indirect *= outline.color * outline.lighting_mix;
    }
    const std::optional<DistanceFog>& fog = stage_.scene.distance_fog;
    if (fog &&
        (material.is_hull || (material.as<UrpToon>() == nullptr && material.as<Custom>() == nullptr))) {
        shaded.direct = fog->mix(shaded.direct, point.fog_factor);
        shaded.indirect *= fog->clearness(point.fog_factor);
    }
    if (material.alpha_mode == AlphaMode::kBlend) {
        alpha = saturate(alpha);
        const Vec3 color = shaded.direct + shaded.indirect, kept = factor_of(material.source, color, alpha);
        shaded.see_through = shaded.see_through * kept + factor_of(material.destination, color, alpha) +
                             (material.source == BlendFactor::kDstColor ? color : Vec3(0));
        shaded.direct *= kept;
        shaded.indirect *= kept;
    }
    if (point.log != nullptr) [[unlikely]] {
        if (fog) point.note("fog_factor", point.fog_factor);
        point.note("toon", shaded.toon);
        point.note("direct", shaded.direct);
        point.note("indirect", shaded.indirect);
        point.note("color", shaded.direct + shaded.indirect);
    }
    Shaded& all = fragment.shaded;
    const Mask lanes = point.lanes;
    all = {select(lanes, shaded.direct, all.direct), select(lanes, shaded.indirect, all.indirect),
           select(lanes, shaded.see_through, all.see_through), select(lanes, shaded.toon, all.toon),
           select(lanes, shaded.band, all.band)};
    fragment.color = all.direct + all.indirect;
}

void FragmentShader::shade_batch(std::span<Fragment> fragments) {
    const Scene& scene = stage_.scene;
    lights_.find(fragments);
    indirect_.clear();
    for (size_t f = 0; f < fragments.size(); ++f) {
        Fragment& fragment = fragments[f];
        const Surface& surface = fragment.surface;
        const FragmentIndirectLight& indirect =
            indirect_.emplace_back(stage_, fragment, tracer_ ? &*tracer_ : nullptr);
        if (stage_.logs_terms()) diagnose_probes(stage_, tracer_ ? &*tracer_ : nullptr, fragment);
        if (scene.distance_fog) {
            assign(!fragment.fogged_at_vertices, fragment.fog_factor,
                   scene.distance_fog->factor(
                       max(scene.camera.view_depth(surface.position) - scene.camera.near, 0)));
        }
        for_each_distinct(surface.material, surface.valid, [&](int index, Mask lanes) {
            const Material& material = scene.materials[size_t(index)];
            const ShadingPoint point{scene,
                                     stage_.pbr,
                                     material,
                                     surface,
                                     lanes,
                                     fragment.view,
                                     fragment.fog_factor,
                                     lights_.of(f),
                                     indirect,
                                     stage_.logs_terms() ? &fragment.log : nullptr};
            if (material.is_hull && material.outline->lighting_mix == 0)
                return finish(point, {}, surface.alpha, fragment);
            std::visit(
                [&]<class Model>(const Model& model) {
                    if constexpr (std::same_as<Model, Custom>) {
                        customs_.emplace_back(
                            f, CustomFragment{point, fragment.pixel,
                                              lanes | (fragment.helpers & (surface.material == index))});
                    } else {
                        finish(point, tehon::shade(model, point), surface.alpha, fragment);
                    }
                },
                material.shading);
        });
    }
    if (!customs_.empty()) shade_customs(fragments);
}

void FragmentShader::shade_customs(std::span<Fragment> fragments) {
    std::vector<CustomFragment> alike;
    std::vector<size_t> owners;
    for (size_t first = 0; first < customs_.size(); ++first) {
        alike.clear();
        owners.clear();
        for (auto& [owner, custom] : std::span(customs_).subspan(first)) {
            if (owner == kBatch || &custom.point.material != &customs_[first].second.point.material) continue;
            alike.push_back(custom);
            owners.push_back(std::exchange(owner, kBatch));
        }
        shade_custom(alike);
        for (size_t i = 0; i < alike.size(); ++i) {
            Fragment& fragment = fragments[owners[i]];
            finish(alike[i].point, {.direct = alike[i].color.xyz}, alike[i].color.w, fragment);
            fragment.surface.valid &= !alike[i].discarded;
        }
    }
    customs_.clear();
}

void FragmentShader::shade(std::span<Fragment> fragments) {
    for (size_t first = 0; first < fragments.size(); first += kBatch)
        shade_batch(fragments.subspan(first, min(kBatch, fragments.size() - first)));
}

}  // namespace tehon
