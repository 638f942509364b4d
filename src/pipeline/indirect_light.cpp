#include "pipeline/indirect_light.h"

#include "path/receiver.h"

namespace tehon {
namespace {

/// Calls `visit(object, lanes)` for the objects that bring baked lighting of their own.
template <class Visit>
void for_each_self_lit(const Stage& stage, Int instance, Mask lanes, Visit&& visit) {
    if (!stage.has_self_lit_objects) return;
    for_each_distinct(instance, lanes, [&](int index, Mask same) {
        const Object& object = stage.scene.object_of(stage.scene.instances[size_t(index)]);
        if (object.is_self_lit()) visit(object, same);
    });
}

ProbeLight sample_volume(const Stage& stage, const ProbeVolume& volume, const ProbeQuery& query) {
    const ProbeSettings& settings = stage.scene.probes;
    const Sh& ambient = stage.scene.environment.ambient_probe;
    const ProbeCube cube = locate_probes(stage, query);
    // Beside a volume, the ambient probe always has all its bands.
    const ProbeLight outside{all(cube.found) ? Vec3(0) : evaluate_sh(ambient, query.normal, ShBands::kL2),
                             {Vec3(1), 1},
                             query.lanes & !cube.found};
    if (none(cube.found)) return outside;
    const ProbeBlend blend = volume.blend(cube);
    const Vec3 inside =
        (volume.evaluate(cube, blend, query.normal) + volume.sky_light(cube, query.normal, ambient)) *
        settings.intensity;
    return {select(cube.found, inside, outside.irradiance),
            select(cube.found, blend.occlusion, outside.occlusion), outside.is_outside_volume};
}

}  // namespace

ProbeCube locate_probes(const Stage& stage, const ProbeQuery& query) {
    const Scene& scene = stage.scene;
    Vec3 position = query.position;
    if (scene.probes.noise > 0 && query.pixel != nullptr) {
        const Vec2 center = centers_of(*query.pixel);
        position +=
            sampling_noise(
                {center.x, scene.render.bottom_origin ? float(scene.render.size.y) - center.y : center.y},
                scene.probes.noise_frame, query.view, scene.camera.right, scene.camera.up) *
            scene.probes.noise;
    }
    Int layers = 0;
    for_each_distinct(query.instance, query.lanes & Mask(!stage.probes->data().regions.empty()),
                      [&](int instance, Mask same) {
                          assign(same, layers,
                                 int(scene.object_of(scene.instances[size_t(instance)]).rendering_layers));
                      });
    return stage.probes->locate(position, query.normal, query.view, layers, query.lanes);
}

ProbeLight sample_probes(const Stage& stage, const ProbeQuery& query, const ProbeVolume* in_place) {
    const Scene& scene = stage.scene;
    ProbeLight light =
        stage.probes
            ? sample_volume(stage, in_place != nullptr ? *in_place : *stage.probes, query)
            : ProbeLight{evaluate_sh(scene.environment.ambient_probe, query.normal, scene.probes.bands),
                         {Vec3(1), 1}};
    for_each_self_lit(stage, query.instance, query.lanes, [&](const Object& object, Mask lanes) {
        if (object.probe)
            assign(lanes, light.irradiance, evaluate_sh(*object.probe, query.normal, scene.probes.bands));
        light.is_outside_volume &= !lanes;
        assign(lanes, light.occlusion, {object.occlusion.xyz, object.occlusion.w});
    });
    return light;
}

Vec3 linear_bands(const Stage& stage, Int instance, Mask lanes, const Vec3& normal) {
    const auto of = [&](const Sh& sh) {
        return evaluate_sh(sh, normal, ShBands::kL1) -
               (stage.scene.probes.bands == ShBands::kL2 ? sh[6] : Vec3f(0));
    };
    Vec3 result = of(stage.scene.environment.ambient_probe);
    for_each_self_lit(stage, instance, lanes, [&](const Object& object, Mask same) {
        if (object.probe) assign(same, result, of(*object.probe));
    });
    return result;
}

Vec4 shadow_mask(const Stage& stage, const Fragment& fragment) {
    const Surface& s = fragment.surface;
    Vec4 mask =
        sample_probes(stage, {s.position, s.normal, fragment.view, s.instance, s.valid, &fragment.pixel})
            .occlusion;
    assign(fragment.lit_at_vertices, mask, fragment.vertex_occlusion);
    for_each_self_lit(stage, s.instance, s.valid, [&](const Object& object, Mask lanes) {
        if (object.shadow_mask) assign(lanes, mask, object.shadow_mask.sample(s.coordinates));
    });
    return mask;
}

Mask FragmentIndirectLight::lightmapped() const {
    Mask found = false;
    for_each_self_lit(
        stage_, fragment_.surface.instance, fragment_.surface.valid,
        [&](const Object& object, Mask lanes) { found |= lanes & Mask(bool(object.lightmap)); });
    return found;
}

Mask FragmentIndirectLight::comes_from_one_probe() const {
    return Mask(!stage_.probes && !stage_.scene.render.is_exact(Term::kProbes)) & !lightmapped();
}

Vec3 FragmentIndirectLight::linear_bands(const Vec3& normal) const {
    return tehon::linear_bands(stage_, fragment_.surface.instance, fragment_.surface.valid, normal);
}

Vec3 FragmentIndirectLight::diffuse() const {
    if (diffuse_) return *diffuse_;
    const Surface& surface = fragment_.surface;
    TermLog* log = stage_.logs_terms() ? &fragment_.log : nullptr;
    const Mask from_vertices = fragment_.lit_at_vertices & !lightmapped();
    Vec3 light = any(surface.valid & !from_vertices) ? at_pixel(surface.normal) : Vec3(0);
    if (any(from_vertices)) {
        Vec3 passed = fragment_.vertex_indirect;
        if (any(fragment_.bands_are_split)) {
            assign(fragment_.bands_are_split, passed,
                   upper(in_color_space(stage_.scene, passed + linear_bands(surface.normal)), Vec3(0)));
        }
        assign(from_vertices, light, passed);
    }
    if (log != nullptr) log->write("irradiance", light, surface.valid);
    return diffuse_.emplace(light);
}

Vec3 FragmentIndirectLight::at_pixel(const Vec3& normal) const {
    const Surface& s = fragment_.surface;
    if (stage_.scene.render.is_exact(Term::kProbes)) {
        const Vec3 facing = normalize_or(normal, s.normal);
        Vec3 sum(0);
        gather_light(stage_, *tracer_, fragment_, facing, [&](const Vec3& direction, const Vec3& light) {
            sum += light * max(dot(facing, direction), 0);
        });
        return in_color_space(stage_.scene, sum * kInvPi);
    }
    const ProbeLight found =
        sample_probes(stage_, {s.position, normal, fragment_.view, s.instance, s.valid, &fragment_.pixel});
    fragment_.is_outside_volume |= found.is_outside_volume;
    Vec3 light = found.irradiance;
    for_each_self_lit(stage_, s.instance, s.valid, [&](const Object& object, Mask lanes) {
        if (object.lightmap) assign(lanes, light, object.lightmap.sample(s.coordinates).xyz);
    });
    return in_color_space(stage_.scene, light);
}

Vec3 FragmentIndirectLight::reflection(const Vec3& direction, Float roughness) const {
    if (!stage_.scene.render.is_exact(Term::kReflections))
        return stage_.reflections().sample(direction, roughness);
    const Bsdf lobe(stage_.lobe_albedos, normalize_or(direction, fragment_.surface.normal),
                    saturate(roughness));
    return in_color_space(stage_.scene,
                          trace_from({fragment_.surface, [&](Float, const Interface&) { return lobe; }},
                                     fragment_.surface.valid, 3));
}

std::optional<Vec3> FragmentIndirectLight::traced(Lobes lobes, Mask lanes) const {
    const RenderSettings& settings = stage_.scene.render;
    const bool is_glossy = lobes == Lobes::kGlossy;
    // In gamma space a material's colours cannot weigh light itself, only light that has been encoded.
    if (settings.gamma || !settings.is_exact(is_glossy ? Term::kReflections : Term::kProbes)) return {};
    const auto bsdf_of = [&](Float u, const Interface& interface) {
        Bsdf bsdf(stage_.pbr, fragment_.surface, fragment_.view, u, interface);
        is_glossy ? bsdf.keep_glossy() : bsdf.keep_broad();
        return bsdf;
    };
    return trace_from({fragment_.surface, bsdf_of, !is_glossy}, lanes, is_glossy ? 3 : 4);
}

Vec3 FragmentIndirectLight::trace_from(const PathSource& source, Mask lanes, uint32_t salt) const {
    const RenderSettings& settings = stage_.scene.render;
    return tracer_->mean_radiance(
        Ray{fragment_.surface.position, -fragment_.view, 0, kInfinity}.only(lanes),
        mix_bits(fragment_.stream + salt), settings.term_samples,
        {.from_camera = false, .max_bounces = settings.max_bounces, .source = &source});
}

void gather_light(const Stage& stage, PathTracer& tracer, const Fragment& fragment, const Vec3& normal,
                  const std::function<void(const Vec3& direction, const Vec3& light)>& arrive) {
    const Surface& surface = fragment.surface;
    receive_mean_light(*stage.transport, tracer,
                       {surface.valid, surface.ray_origin(surface.face_normal), normal,
                        mix_bits(fragment.stream + 1U), 0U, &surface},
                       stage.scene.render.term_samples, arrive);
}

}  // namespace tehon
