#include "pipeline/vertex_stage.h"

#include "pipeline/indirect_light.h"

namespace tehon {
namespace {

void light_vertices(const Stage& stage, const Triangles& t, Vec2 weights, Mask lanes, Fragment& fragment) {
    std::array<Vec3, 3> light;
    std::array<Vec4, 3> occlusion;
    for (size_t c = 0; c < 3; ++c) {
        const ProbeLight found =
            sample_probes(stage, {t.positions[c], t.normals[c], stage.scene.camera.toward_eye(t.positions[c]),
                                  t.part, lanes, nullptr});
        light[c] = splits_bands(stage) ? found.irradiance - linear_bands(stage, t.part, lanes, t.normals[c])
                                       : in_color_space(stage.scene, found.irradiance);
        occlusion[c] = found.occlusion;
    }
    fragment.lit_at_vertices = lanes;
    fragment.vertex_indirect = interpolate(light, weights);
    fragment.vertex_occlusion = interpolate(occlusion, weights);
}

void fog_vertices(const Scene& scene, const Triangles& t, Vec2 weights, Mask lanes, Fragment& fragment) {
    const Camera& camera = scene.camera;
    fragment.fog_factor = 0;
    for_each_distinct(t.part, lanes, [&](int index, Mask same) {
        const Part& part = scene.parts[size_t(index)];
        const Material& material = scene.material_of(part);
        const UrpToon* toon = material.as<UrpToon>();
        if (part.field ? part.field->march.variant != Variant::kUrp
                       : toon == nullptr && material.as<Custom>() == nullptr)
            return;
        std::array<Float, 3> factors;
        for (size_t c = 0; c < 3; ++c) {
            // The toon shader hands ComputeFogFactor the vertex's own z, where it expects that of clip space.
            factors[c] = scene.distance_fog->factor(
                toon != nullptr && toon->fog_from_object_z
                    ? fog_distance_of_clip_z(t.object_z[c], camera.near, camera.far, scene.render.reversed_z)
                    : max(camera.far * (camera.view_depth(t.positions[c]) - camera.near) /
                              (camera.far - camera.near),
                          0));
        }
        assign(same, fragment.fog_factor, interpolate(factors, weights));
        fragment.fogged_at_vertices |= same;
    });
}

}  // namespace

void run_vertex_stage(const Stage& stage, const Triangles& triangles, Vec2 weights, Mask lanes,
                      Fragment& fragment) {
    const Scene& scene = stage.scene;
    const Field* field = scene.parts[size_t(triangles.part[0])].field.get();
    const bool at_vertices =
        field != nullptr ? field->march.probes_at_vertices : scene.probes.evaluate != Evaluate::kPixel;
    if (at_vertices && !scene.render.is_exact(Term::kProbes))
        light_vertices(stage, triangles, weights, lanes, fragment);
    if (scene.distance_fog) fog_vertices(scene, triangles, weights, lanes, fragment);
}

}  // namespace tehon
