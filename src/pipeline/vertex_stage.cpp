#include "pipeline/vertex_stage.h"

#include "pipeline/indirect_light.h"

namespace tehon {
namespace {

void light_vertices(const Stage& stage, const Triangles& t, Vec2 weights, Mask lanes, Mask split,
                    Fragment& fragment) {
    std::array<Vec3, 3> light;
    std::array<Vec4, 3> occlusion;
    for (size_t c = 0; c < 3; ++c) {
        const ProbeLight found =
            sample_probes(stage, {t.positions[c], t.normals[c], stage.scene.camera.toward_eye(t.positions[c]),
                                  t.instance, lanes, nullptr});
        light[c] = in_color_space(stage.scene, found.irradiance);
        if (any(split))
            assign(split, light[c], found.irradiance - linear_bands(stage, t.instance, split, t.normals[c]));
        occlusion[c] = found.occlusion;
        fragment.is_outside_volume |= found.is_outside_volume;
    }
    fragment.lit_at_vertices = lanes;
    fragment.bands_are_split = split;
    fragment.vertex_indirect = interpolate(light, weights);
    fragment.vertex_occlusion = interpolate(occlusion, weights);
}

Float vertex_fog_factor(const Scene& scene, const Material& material, const Triangles& t, Vec2 weights) {
    const Camera& camera = scene.camera;
    const UrpToon* toon = material.as<UrpToon>();
    std::array<Float, 3> factors;
    for (size_t c = 0; c < 3; ++c) {
        // The toon shader hands ComputeFogFactor the vertex's own z, where it expects that of clip space.
        factors[c] = scene.distance_fog->factor(
            toon != nullptr && toon->fog_from_object_z
                ? fog_distance_of_clip_z(t.object_z[c], camera.near, camera.far, scene.render.reversed_z)
                : fog_distance_of_depth(camera.view_depth(t.positions[c]), camera.near, camera.far));
    }
    return interpolate(factors, weights);
}

}  // namespace

void run_vertex_stage(const Stage& stage, const Triangles& triangles, Vec2 weights, Mask lanes,
                      Fragment& fragment) {
    if (!stage.has_vertex_work) return;
    const Scene& scene = stage.scene;
    Mask lit = false, split = false;
    fragment.fog_factor = 0;
    for_each_distinct(triangles.material, lanes, [&](int material, Mask same) {
        const ShaderTraits& traits = stage.traits[size_t(material)];
        if (traits.probes != Evaluate::kPixel) lit |= same;
        if (traits.probes == Evaluate::kMixed) split |= same;
        if (traits.fog != FogRule::kUrpVertex) return;
        assign(same, fragment.fog_factor,
               vertex_fog_factor(scene, scene.materials[size_t(material)], triangles, weights));
        fragment.fogged_at_vertices |= same;
    });
    if (any(lit)) light_vertices(stage, triangles, weights, lit, split, fragment);
}

}  // namespace tehon
