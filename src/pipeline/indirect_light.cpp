#include "pipeline/indirect_light.h"

#include "path/receiver.h"

namespace tehon {
namespace {

Vec3 probe_light(const Stage& stage, const Vec3& position, const Vec3& normal, const Vec3& view, Mask lanes) {
    const ProbeSettings& settings = stage.scene.probes;
    const Sh& ambient = stage.scene.environment.ambient_probe;
    if (!stage.probes) return evaluate_sh(ambient, normal, settings.bands);
    const ProbeBlend blend = stage.probes->blend(position, normal, view, lanes);
    // Beside a volume, the ambient probe always has all its bands.
    const Vec3 inside = evaluate_sh(blend.sh, normal, settings.bands) * settings.intensity;
    return all(blend.found) ? inside
                            : select(blend.found, inside, evaluate_sh(ambient, normal, ShBands::kL2));
}

/// Without a volume, "mixed" leaves the constant and linear terms to the pixel.
bool is_split(const Stage& stage) { return stage.scene.probes.evaluate == Evaluate::kMixed && !stage.probes; }

Vec3 linear_part(const Stage& stage, const Vec3& normal) {
    const Sh& sh = stage.scene.environment.ambient_probe;
    return evaluate_sh(sh, normal, ShBands::kL1) -
           (stage.scene.probes.bands == ShBands::kL2 ? sh[6] : Vec3f(0));
}

}  // namespace

void light_vertices(const Stage& stage, const Triangles& triangles, Vec2 weights, Fragment& fragment) {
    if (stage.scene.probes.evaluate == Evaluate::kPixel || stage.scene.render.is_exact(Term::kProbes)) return;
    std::array<Vec3, 3> light;
    for (size_t c = 0; c < 3; ++c) {
        const Vec3& position = triangles.positions[c];
        light[c] = probe_light(stage, position, triangles.normals[c], stage.scene.camera.toward_eye(position),
                               fragment.surface.valid);
        if (is_split(stage)) light[c] = light[c] - linear_part(stage, triangles.normals[c]);
    }
    fragment.lit_at_vertices = fragment.surface.valid;
    fragment.vertex_indirect = interpolate(light, weights);
}

Vec3 FragmentIndirectLight::diffuse() const {
    if (diffuse_) return *diffuse_;
    const Surface& surface = fragment_.surface;
    Vec3 light = any(surface.valid & !fragment_.lit_at_vertices) ? diffuse(surface.normal) : Vec3(0);
    if (any(fragment_.lit_at_vertices)) {
        const Vec3& from_vertices = fragment_.vertex_indirect;
        assign(fragment_.lit_at_vertices, light,
               is_split(stage_) ? upper(from_vertices + linear_part(stage_, surface.normal), Vec3(0))
                                : from_vertices);
    }
    return diffuse_.emplace(light);
}

Vec3 FragmentIndirectLight::diffuse(const Vec3& normal) const {
    if (stage_.scene.render.is_exact(Term::kProbes)) return trace_irradiance(normal);
    return probe_light(stage_, fragment_.surface.position, normal, fragment_.view, fragment_.surface.valid);
}

Vec3 FragmentIndirectLight::reflection(const Vec3& direction, Float roughness) const {
    return stage_.reflections->sample(direction, roughness);
}

Vec3 FragmentIndirectLight::trace_irradiance(const Vec3& normal) const {
    const Surface& surface = fragment_.surface;
    const int samples = stage_.scene.render.term_samples;
    constexpr int kSamplesAtOnce = 64;
    Vec3 mean_light(0);
    for (int first = 0; first < samples; first += kSamplesAtOnce) {
        std::vector<Receivers> receivers;
        for (int sample = first; sample < min(samples, first + kSamplesAtOnce); ++sample) {
            receivers.push_back({surface.valid, surface.ray_origin(surface.face_normal), normal,
                                 mix_bits(fragment_.stream + 1U), uint32_t(sample)});
        }
        Vec3 sum(0);
        receive_light(*stage_.transport, *tracer_, receivers, [&](const Arrival& arrival) {
            sum += keep(arrival.lanes, arrival.light * max(dot(normal, arrival.direction), 0));
        });
        mean_light += sum * (kInvPi / float(samples));
    }
    return mean_light;
}

}  // namespace tehon
