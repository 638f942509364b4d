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
        default: break;
    }
    return Vec3(0);
}

Float pixel_fog_factor(const Scene& scene, FogRule rule, const Vec3& position) {
    const Camera& camera = scene.camera;
    const Float depth = camera.view_depth(position);
    if (rule != FogRule::kBuiltIn) return scene.distance_fog->factor(max(depth - camera.near, 0));
    return scene.distance_fog->built_in_factor(
        built_in_fog_distance(depth, camera.near, camera.far, scene.render.reversed_z));
}

}  // namespace

FragmentShader::FragmentShader(const Stage& stage)
    : stage_(stage),
      traits_change_fragments_(std::ranges::any_of(stage.traits, &ShaderTraits::changes_fragments)),
      lights_(stage) {
    if (stage.transport != nullptr) tracer_.emplace(*stage.transport);
    if (stage.scene.render.is_exact(Term::kFog)) fog_.emplace(stage);
    indirect_.reserve(kBatch);
}

/// Comes before the lights and the probes, so that they see the fragment as its shader does.
void FragmentShader::apply_traits(Fragment& fragment) const {
    Surface& s = fragment.surface;
    for_each_distinct(s.material, s.valid, [&](int material, Mask lanes) {
        const ShaderTraits& traits = stage_.traits[size_t(material)];
        if (traits.keeps_front_normal) {
            for (Vec3* normal : {&s.face_normal, &s.smooth_normal, &s.normal})
                *normal = negate_if(lanes & !s.front, *normal);
            assign(lanes & !s.front, s.bend, 0);
        }
        if (traits.views_from_camera_position)
            assign(lanes, fragment.view,
                   normalize_or(Vec3(stage_.scene.camera.position) - s.position, fragment.view));
        if (traits.least_alpha) s.valid &= !(lanes & (s.alpha < *traits.least_alpha));
    });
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
    const ShaderTraits& traits = stage_.traits[size_t(&material - stage_.scene.materials.data())];
    if (traits.fog != FogRule::kNone && !traits.mixes_own_fog) {
        shaded.direct = fog->mix(shaded.direct, point.fog_factor);
        shaded.indirect *= fog->clearness(point.fog_factor);
        shaded.added *= fog->clearness(point.fog_factor);
    }
    if (material.alpha_mode == AlphaMode::kBlend) {
        alpha = saturate(lerp(shaded.opaque_share, 1, alpha));
        const bool is_scaled_already =
            material.color_blend().source == BlendFactor::kSrcAlpha && premultiplies(material);
        const Vec3 color = shaded.direct + shaded.indirect,
                   kept =
                       is_scaled_already ? Vec3(1) : factor_of(material.color_blend().source, color, alpha);
        shaded.see_through = shaded.see_through * kept +
                             factor_of(material.color_blend().destination, color, alpha) +
                             (material.color_blend().source == BlendFactor::kDstColor ? color : Vec3(0));
        shaded.direct *= kept;
        shaded.indirect *= kept;
        assign(point.lanes, fragment.source_factor, kept);
    } else if (stage_.scene.render.canvas) {
        assign(point.lanes, fragment.source_factor, Vec3(1));
    }
    shaded.direct += shaded.added;
    if (point.log != nullptr) [[unlikely]] {
        if (traits.fog != FogRule::kNone) point.note("fog_factor", point.fog_factor);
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
    if (traits_change_fragments_) {
        for (Fragment& fragment : fragments) apply_traits(fragment);
    }
    lights_.find(fragments);
    indirect_.clear();
    for (size_t f = 0; f < fragments.size(); ++f) {
        Fragment& fragment = fragments[f];
        const Surface& surface = fragment.surface;
        const FragmentIndirectLight& indirect =
            indirect_.emplace_back(stage_, fragment, tracer_ ? &*tracer_ : nullptr);
        if (stage_.logs_terms()) diagnose_probes(stage_, tracer_ ? &*tracer_ : nullptr, fragment);
        for_each_distinct(surface.material, surface.valid, [&](int index, Mask lanes) {
            const Material& material = scene.materials[size_t(index)];
            if (scene.distance_fog) {
                assign(lanes & !fragment.fogged_at_vertices, fragment.fog_factor,
                       pixel_fog_factor(scene, stage_.traits[size_t(index)].fog, surface.position));
            }
            const ShadingPoint point{scene,
                                     stage_.pbr,
                                     material,
                                     surface,
                                     lanes,
                                     fragment.view,
                                     fragment.fog_factor,
                                     fragment.clear_coat,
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
    for (size_t f = 0; f < fragments.size() && fog_; ++f) add_exact_fog(fragments[f]);
}

/// A full-screen pass knows one depth for each pixel, so a blended layer brings the fog in front of it along.
/// With traced coverage, every surface does.
void FragmentShader::add_exact_fog(Fragment& fragment) {
    const Scene& scene = stage_.scene;
    const Surface& surface = fragment.surface;
    Mask lanes = surface.valid;
    for_each_distinct(surface.material, lanes & Mask(!scene.render.is_sampled()),
                      [&](int material, Mask same) {
                          if (!scene.blends(scene.materials[size_t(material)])) lanes &= !same;
                      });
    if (none(lanes)) return;
    const Vec3 back = scene.camera.toward_eye(surface.position);
    const Float distance = scene.camera.view_depth(surface.position) / -dot(back, Vec3(scene.camera.forward));
    const FogColor fog =
        fog_->find({Ray{fma(back, distance, surface.position), -back, 0, kInfinity}.only(lanes), distance},
                   fragment.stream);
    Shaded& shaded = fragment.shaded;
    // What shows through has the whole of its own fog already.
    assign(lanes, shaded.direct,
           shaded.direct * fog.transmittance + (Vec3(1) - shaded.see_through) * fog.light);
    assign(lanes, shaded.indirect, shaded.indirect * fog.transmittance);
    fragment.color = shaded.direct + shaded.indirect;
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
