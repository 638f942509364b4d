#include "shading/models.h"

namespace tehon {
namespace {

/// The feather is linear, and lies wholly below the step. A black position map forces the shade.
Float shade_mask(const DoubleShade::Shade& shade, const TextureCoordinates& at, Float half_lambert) {
    return saturate(1 - shade.position_texture.sample(at).xyz.x *
                            (half_lambert - (shade.step - shade.feather)) / shade.feather);
}

}  // namespace

Shaded shade(const DoubleShade& model, const ShadingPoint& point) {
    const Surface& surface = point.surface;
    const TextureCoordinates& at = surface.coordinates;
    const IncidentLight* main = point.main_light();
    const Vec3 toward_light = main != nullptr ? main->direction : point.view;
    const Vec3 ambient =
        upper(Vec3(point.scene.environment.ambient_probe[0]), point.indirect.diffuse(-point.up()));
    const Vec3 least =
        each(ambient, [&](Float x) { return saturate(model.unlit_intensity * max(x, 0.05f)); });
    const Vec3 own = main != nullptr ? main->color() : Vec3(0);
    const Vec3 light =
        point.note("light_color", upper(model.clamps_light ? lower(own, Vec3(1)) : own, least));

    const Float half_lambert =
        fma(dot(model.normal_map_to_base ? surface.normal : surface.smooth_normal, toward_light), 0.5f, 0.5f);
    const Float shadow = fma(main != nullptr ? main->shadow : 1, 0.5f, 0.5f + model.shadow_level);
    const auto& [first, second] = model.shades;
    const Float in_first = point.note(
        "first_shade",
        shade_mask(first, at,
                   model.receives_shadows ? half_lambert * select(shadow > 0.001f, min(shadow, 1), 0.0001f)
                                          : half_lambert));
    const Float in_second = point.note("second_shade", shade_mask(second, at, half_lambert));
    const Vec3 first_map = (first.texture ? first.texture : point.material.texture).sample(at).xyz;
    const Vec3 second_map = second.texture ? second.texture.sample(at).xyz : first_map;
    const auto lit = [&](const Vec3& color, bool takes_light) { return takes_light ? color * light : color; };
    Vec3 color = lerp(lit(surface.color, model.base_takes_light_color),
                      lerp(lit(first_map * first.color, first.takes_light_color),
                           lit(second_map * second.color, second.takes_light_color), in_second),
                      in_first);
    Shaded shaded{.toon = select((in_second > 0) & (in_second < 1), 1 - in_first * (0.5f + 0.5f * in_second),
                                 1 - in_first),
                  .band = keep(in_second > 0, Int(1))};

    if (max_component(model.highlight_color) > 0) {
        const Float y = fma(dot(surface.normal, normalize(toward_light + point.view)), 0.5f, 0.5f);
        const Float p = model.highlight_power;
        const Float highlight =
            point.note("highlight", model.soft_highlight ? pow(saturate(y), exp2(11 - 10 * p))
                                                         : indicator(y > 1 - square(square(p)) * p));
        if (!model.soft_highlight && !model.adds_highlight) color = each(color - Vec3(highlight), saturate);
        color += Vec3(model.highlight_color) * highlight;
        shaded.band += keep(highlight == 1, Int(2));
    }
    if (max_component(model.rim_color) > 0) {
        const Float y = pow(abs(1 - dot(surface.normal, point.view)), exp2(3 - 3 * model.rim_power));
        const Float rim =
            model.hard_rim ? indicator(y >= model.rim_inside_mask) : linearstep(model.rim_inside_mask, 1, y);
        color += point.note("rim", Vec3(model.rim_color) * rim);
        shaded.band += keep(rim == 1, Int(4));
    }
    shaded.direct = color;
    return shaded;
}

}  // namespace tehon
