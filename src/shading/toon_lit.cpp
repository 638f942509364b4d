// A base pass that fills a G-buffer, and a pass for each light that sees nothing else.
#include "image/color.h"
#include "shading/models.h"

namespace tehon {
namespace {

struct GBuffer {
    Vec4 a;  ///< The normal.
    Vec4 b;  ///< Rim width and intensity, roughness, and the shading model.
    Vec4 c;  ///< The base colour in sRGB, and the highlight's jitter.
    Vec4 d;  ///< The shadow colour, and the highlight's exponent over 255.
    Vec4 e;  ///< The face's forward vector, and its thresholds for light from the right and from the left.
};

/// The two axes that are level.
std::pair<Vec3, Vec3> ground_axes(const Axes& axes) {
    return {Vec3f(axes.up.z == 1 ? axes.forward : axes.right),
            Vec3f(axes.up.z == 1 ? axes.right : Vec3d(0, 0, 1))};
}

GBuffer base_pass(const ToonLit& model, const ShadingPoint& point) {
    const Surface& surface = point.surface;
    const TextureCoordinates& at = surface.coordinates;
    TextureCoordinates mirrored = at;
    for (Vec2& uv : mirrored.uv) uv.x = 1 - uv.x;
    const auto [first_axis, second_axis] = ground_axes(axes_of(point.scene.convention));
    const Vec3 level(dot(first_axis, Vec3(model.face_forward)), dot(second_axis, Vec3(model.face_forward)),
                     0);
    const Vec3 forward = keep(length(level) > 0, normalize(level) * 0.5f + Vec3(0.5f));
    const Float exponent =
        keep(model.highlight_mask.sample(at).xyz.x >= 0.5f, Float(model.highlight_exponent));
    // Unreal keeps the shading model in the low four bits; this is the first number that it leaves free.
    constexpr float kShadingModel = 13.f / 255;
    const auto stored = [&](const Vec4& value, int bits) {
        return model.quantized
                   ? Vec4{each(value.xyz, [&](Float x) { return quantize(x, bits); }), quantize(value.w, 8)}
                   : value;
    };
    return {point.note("gbuffer_a", stored({surface.normal * 0.5f + Vec3(0.5f), 0}, 10)),
            point.note("gbuffer_b", stored({{model.rim_width, model.rim_intensity, 0.5f}, kShadingModel}, 8)),
            point.note("gbuffer_c", stored({srgb_from_linear(surface.color),
                                            model.highlight_jitter * model.jitter_texture.sample(at).xyz.x},
                                           8)),
            point.note("gbuffer_d", stored({model.shadow_color, exponent / 255}, 8)),
            point.note("gbuffer_e", stored({{forward.x, forward.y, model.face_texture.sample(at).xyz.x},
                                            model.face_texture.sample(mirrored).xyz.x},
                                           8))};
}

/// A texel says how far the light can swing round before that spot goes dark. The normal plays no part.
Float face_shadow(const GBuffer& g, const ShadingPoint& point, const IncidentLight& light) {
    const Axes& axes = axes_of(point.scene.convention);
    const auto [first_axis, second_axis] = ground_axes(axes);
    const Vec3 up = point.up();
    const Vec3 forward = normalize(first_axis * (2 * g.e.xyz.x - 1) + second_axis * (2 * g.e.xyz.y - 1));
    const Vec3 level_light = normalize_or(light.direction - up * dot(light.direction, up), forward);
    const Float swing = point.note("face_angle", (1 - dot(forward, level_light)) / 2, &light);
    return indicator(select(dot(axes.right_of(forward, up), level_light) >= 0, g.e.xyz.z, g.e.w) >= swing);
}

/// Kajiya and Kay's band, along strands that run up the surface.
Float hair_highlight(const GBuffer& g, const Vec3& normal, const ShadingPoint& point,
                     const IncidentLight& light) {
    const Vec3 strand = point.up() - normal * dot(normal, point.up());
    const Vec3 shifted = normalize(fma(normal, g.c.w, normalize(strand)));
    const Float sheen =
        pow(saturate(1 - square(dot(shifted, normalize(light.direction + point.view)))), g.d.w * 255 / 2);
    return indicator((g.d.w > 0) & (dot(strand, strand) > 1e-12f) &
                     (point.note("sheen", sheen, &light) >= 0.5f));
}

}  // namespace

Shaded shade(const ToonLit& model, const ShadingPoint& point) {
    const GBuffer g = base_pass(model, point);
    const Vec3 normal = normalize(g.a.xyz * 2 - Vec3(1)),
               base = model.quantized ? linear_from_srgb(g.c.xyz) : point.surface.color;
    const Mask has_face = g.e.xyz.x + g.e.xyz.y > 0;
    const Float rim =
        point.note("rim", Vec3(g.b.xyz.y * indicator(saturate(dot(normal, point.view)) < g.b.xyz.x))).x;
    Shaded shaded{.band = keep(rim > 0, Int(1))};
    for (const IncidentLight& light : point.lights) {
        Float lit = saturate(100 * point.note("n_dot_l", dot(normal, light.direction), &light));
        if (any(has_face)) assign(has_face, lit, face_shadow(g, point, light));
        lit = point.note("toon", lit * light.shadow, &light);
        const Float highlight = any(g.d.w > 0) ? hair_highlight(g, normal, point, light) : 0;
        shaded.direct += (lerp(base * g.d.xyz, base, lit) + base * (lit * (highlight + rim))) *
                         light.color() * light.attenuation;
        if (&light == point.lights.data()) shaded.toon = lit;
        shaded.band = shaded.band * 3 + nearest_int(highlight + lit);
    }
    return shaded;
}

}  // namespace tehon
