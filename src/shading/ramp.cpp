#include "shading/models.h"

namespace tehon {

Shaded shade(const Ramp& model, const ShadingPoint& point) {
    const Surface& surface = point.surface;
    Shaded shaded;
    for (const IncidentLight& light : point.lights) {
        const Float n_dot_l = dot(surface.normal, light.direction);
        const Float x = point.note(
            "ramp_input", light.shadow * (model.half_lambert ? fma(n_dot_l, 0.5f, 0.5f) : saturate(n_dot_l)),
            &light);
        Vec3 color;
        Float level = 0;
        if (model.ramp) {
            const Sampler sampler{Wrap::kClamp, Wrap::kClamp, model.ramp.sampler.magnify};
            color = surface.color * model.ramp.texture->sample(sampler, {x, model.row}).xyz;
            if (sampler.magnify == Filter::kPoint) level = floor(x * float(model.ramp.texture->width()));
        } else if (model.bands.empty()) {
            level = min(floor(x * float(model.equal_bands)), float(model.equal_bands - 1));
            color = lerp(Vec3(model.shade_color), surface.color,
                         point.note("toon", level / float(model.equal_bands - 1), &light));
        } else {
            color = model.bands[0].color;
            for (const auto& [tint, threshold, width] : std::span(model.bands).subspan(1)) {
                const Float past = width > 0 ? smoothstep(threshold - width / 2, threshold + width / 2, x)
                                             : indicator(x >= threshold);
                color = lerp(color, Vec3(tint), past);
                level += past;
            }
            color *= surface.color;
            shaded.toon = max(shaded.toon, frac(level));
        }
        shaded.direct += color * light.color() * light.attenuation;
        shaded.band = shaded.band * 5 + to_int(level);
    }
    return shaded;
}

}  // namespace tehon
