#include "shading/models.h"

namespace tehon {

Shaded shade(const UrpToon& model, const ShadingPoint& point) {
    const Surface& surface = point.surface;
    const std::optional<DistanceFog>& fog = point.scene.distance_fog;
    const IncidentLight* main = point.main_light();
    const Vec3 normal = model.raw_normal ? surface.raw_normal : normalize(surface.raw_normal);
    const Float lit =
        main == nullptr
            ? 0
            : smoothstep(0.005f, 0.01f, saturate(point.note("n_dot_l", dot(normal, main->direction), main)));
    const Vec3 light = main == nullptr ? Vec3(0) : main->color();
    if (!fog) return {.direct = surface.color * light * lit, .toon = lit};
    // Fogging first leaves the unlit side black in the thickest fog.
    return {.direct = model.fog_before_lighting ? fog->mix(surface.color, point.fog_factor) * light * lit
                                                : fog->mix(surface.color * light * lit, point.fog_factor),
            .toon = lit};
}

}  // namespace tehon
