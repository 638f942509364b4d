#include "path/light_transport.h"

#include "path/medium_sampling.h"
#include "surface/bsdf.h"

namespace tehon {

LightTransport::LightTransport(const Scene& of_scene, const Tracer& with_tracer, const SurfaceReader& reader,
                               const PbrMaterials& materials)
    : scene(of_scene),
      tracer(with_tracer),
      surfaces(reader),
      pbr(materials),
      sky(scene.environment),
      local(scene, surfaces) {
    for (const Light& light : scene.lights) {
        if (light.type == LightType::kDirectional && max_component(light.intensity) > 0)
            suns.push_back(&light);
        has_lamps_in_fog |= light.type != LightType::kDirectional && scene.medium() != nullptr;
    }
    for (const Material& material : scene.materials) {
        const Pbr* glass = material.transmits() ? material.as<Pbr>() : nullptr;
        const bool is_solid = glass != nullptr && !glass->thin;
        interiors.push_back(is_solid ? Vec4f{glass->absorption, 1} : Vec4f{});
        has_solids |= is_solid;
        has_windows |= glass != nullptr && glass->thin &&
                       (glass->roughness <= kMirrorRoughness || glass->roughness_texture);
        has_unlit |= material.as<Unlit>() != nullptr;
    }
}

void LightTransport::transmittance(std::span<const Ray> rays, bool coherent, std::span<Vec3> shares) const {
    std::vector<Mask> blocked(rays.size());
    tracer.occluded(rays, RayKind::kScattered, coherent, blocked);
    for (size_t i = 0; i < rays.size(); ++i) {
        const Ray& whole = rays[i];
        Vec3 share(indicator(whole.active() & (Mask(has_windows) | !blocked[i])));
        for (Ray ray = whole.only(blocked[i]); has_windows && any(ray.active());) {
            Hit hit;
            Surface surface;
            tracer.intersect({&ray, 1}, RayKind::kScattered, coherent, {&hit, 1});
            const Float distance = surfaces.read_hit(ray, hit, surface);
            assign(surface.valid, share, share * window_transmittance(pbr, surface, -ray.direction));
            // Stepping off the pane sideways brings the light nearer by as much as this at a glancing angle.
            const Float skipped = 2 * surface.clearance / abs(dot(ray.direction, surface.face_normal));
            ray = Ray{surface.ray_origin(ray.direction), ray.direction, 0, ray.far - distance - skipped}.only(
                surface.valid & (max_component(share) > 0));
        }
        const Medium* medium = scene.medium();
        shares[i] = medium != nullptr
                        ? share * estimate_transmittance(*medium, whole.only(max_component(share) > 0))
                        : share;
    }
}

}  // namespace tehon
