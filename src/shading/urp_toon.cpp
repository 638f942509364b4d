#include "shading/models.h"

namespace tehon {

Shaded shade(const UrpToon& model, const ShadingPoint& point) {
    const Surface& surface = point.surface;
    const auto main = std::ranges::find_if(point.lights, &IncidentLight::is_main);
    if (main == point.lights.end()) return {};
    const Vec3 normal = model.raw_normal ? surface.raw_normal : normalize(surface.raw_normal);
    const Float lit = smoothstep(0.005f, 0.01f, saturate(dot(normal, main->direction)));
    return {.direct = surface.color * main->color() * lit, .toon = lit};
}

}  // namespace tehon
