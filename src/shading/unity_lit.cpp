// URP's UniversalFragmentPBR, and the built-in pipeline's BRDF1_Unity_PBS. Neither has a 1/pi.
#include "shading/models.h"

namespace tehon {
namespace {

struct Reflectances {
    Vec3 diffuse, specular;
    Float grazing;
};

Reflectances reflectances_of(const UnityLit& model, const ShadingPoint& point) {
    const Surface& s = point.surface;
    // Even a non-metal keeps only 96% of its albedo.
    const float dielectric = point.scene.render.gamma ? 0.220916301f : 0.04f;
    const Float reflectivity =
        model.specular ? max_component(s.lit.specular) : 1 - (1 - dielectric) * (1 - s.lit.metallic);
    return {point.note("diffuse_color", model.is_gbuffer ? s.color : s.color * (1 - reflectivity)),
            point.note("specular_color",
                       model.specular ? s.lit.specular : lerp(Vec3(dielectric), s.color, s.lit.metallic)),
            saturate(s.lit.smoothness + reflectivity)};
}

Vec3 indirect_light(const UnityLit& model, const ShadingPoint& point, const Reflectances& r,
                    const Vec3& fresnel) {
    const Surface& s = point.surface;
    // With reflections off, Unity uses the sky's mean colour.
    const Vec3 sky = model.reflections
                         ? point.indirect.reflection(reflect(point.view, s.normal), 1 - s.lit.smoothness)
                         : Vec3(point.scene.environment.ambient_probe[0]);
    return ((model.is_gbuffer ? Vec3(0) : r.diffuse * point.indirect.diffuse()) +
            point.note("environment_fresnel", fresnel) * point.note("reflection", sky)) *
           s.lit.occlusion;
}

Float fifth_power(Float x) { return square(square(x)) * x; }

}  // namespace

Shaded shade(const UrpLit& model, const ShadingPoint& point) {
    const Surface& s = point.surface;
    const Reflectances r = reflectances_of(model, point);
    const Float alpha = max(square(1 - s.lit.smoothness), 0x1p-7f), alpha2 = max(alpha * alpha, 0x1p-14f);
    Shaded shaded;
    for (const IncidentLight& light : point.lights) {
        const Vec3 half = normalize_or(light.direction + point.view, Vec3(0));
        const Float q = square(saturate(dot(s.normal, half))) * (alpha2 - 1) + 1.00001f;
        const Float highlight =
            model.highlights
                ? alpha2 / (q * q * max(square(saturate(dot(light.direction, half))), 0.1f) * (4 * alpha + 2))
                : 0;
        shaded.direct += fma(r.specular, point.note("highlight", highlight, &light), r.diffuse) *
                         light.color() *
                         (light.attenuation * light.shadow * saturate(dot(s.normal, light.direction)));
    }
    const Float edge = square(square(1 - saturate(dot(s.normal, point.view))));
    shaded.indirect = indirect_light(model, point, r, lerp(r.specular, Vec3(r.grazing), edge) / (alpha2 + 1));
    return shaded;
}

Shaded shade(const Standard& model, const ShadingPoint& point) {
    const Surface& s = point.surface;
    const bool gamma = point.scene.render.gamma;
    const Reflectances r = reflectances_of(model, point);
    const Float perceptual = 1 - s.lit.smoothness, alpha = max(perceptual * perceptual, 0.002f);
    const Float n_dot_v = abs(dot(s.normal, point.view));
    Shaded shaded;
    for (const IncidentLight& light : point.lights) {
        const Vec3 sum = light.direction + point.view;
        const Vec3 half = sum / sqrt(max(dot(sum, sum), 0.001f));
        const Float n_dot_l = saturate(dot(s.normal, light.direction)),
                    n_dot_h = saturate(dot(s.normal, half)), l_dot_h = saturate(dot(light.direction, half));
        // Burley's diffuse, and GGX with the approximate joint Smith term.
        const Float retro = 2 * l_dot_h * l_dot_h * perceptual - 0.5f;
        const Float diffuse = (1 + retro * fifth_power(1 - n_dot_l)) * (1 + retro * fifth_power(1 - n_dot_v));
        const Float visibility =
            0.5f / (n_dot_l * lerp(n_dot_v, 1, alpha) + n_dot_v * lerp(n_dot_l, 1, alpha) + 1e-5f);
        Float highlight =
            visibility * alpha * alpha / (square((n_dot_h * alpha * alpha - n_dot_h) * n_dot_h + 1) + 1e-7f);
        if (gamma) highlight = sqrt(max(highlight, 1e-4f));
        highlight = point.note(
            "highlight", keep(Mask(model.highlights) & (max_component(r.specular) > 0), highlight), &light);
        shaded.direct +=
            (r.diffuse * diffuse + lerp(r.specular, Vec3(1), fifth_power(1 - l_dot_h)) * highlight) *
            light.color() * (n_dot_l * light.attenuation * light.shadow);
    }
    const Float reduction = gamma ? 1 - 0.28f * alpha * perceptual : 1 / (alpha * alpha + 1);
    shaded.indirect = indirect_light(model, point, r,
                                     lerp(r.specular, Vec3(r.grazing), fifth_power(1 - n_dot_v)) * reduction);
    return shaded;
}

}  // namespace tehon
