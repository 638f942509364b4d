// What URP's Lit and the built-in pipeline's Standard share. Neither has a 1/pi.
#pragma once

#include "shading/models.h"

namespace tehon {

struct Reflectances {
    Vec3 diffuse, specular;
    Float reflectivity, grazing;
};

/// `dielectric` is a non-metal's reflectivity, which it too takes out of its albedo.
inline Reflectances reflectances_of(const UnityLit& model, const ShadingPoint& point, const Vec3& albedo,
                                    float dielectric) {
    const Surface& s = point.surface;
    const Float reflectivity =
        model.specular ? max_component(s.lit.specular) : 1 - (1 - dielectric) * (1 - s.lit.metallic);
    Vec3 diffuse = model.is_gbuffer ? albedo : albedo * (1 - reflectivity);
    if (premultiplies(point)) diffuse *= s.alpha;
    return {point.note("diffuse_color", diffuse),
            point.note("specular_color",
                       model.specular ? s.lit.specular : lerp(Vec3(dielectric), albedo, s.lit.metallic)),
            reflectivity, saturate(s.lit.smoothness + reflectivity)};
}

/// With reflections off, Unity uses the sky's mean colour.
inline Vec3 reflected_sky(const UnityLit& model, const ShadingPoint& point, Float perceptual_roughness) {
    return model.reflections
               ? point.indirect.reflection(reflect(point.view, point.surface.normal), perceptual_roughness)
               : in_color_space(point.scene, point.scene.environment.ambient_probe[0]);
}

}  // namespace tehon
