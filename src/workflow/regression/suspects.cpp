#include "workflow/regression/suspects.h"

namespace tehon {
namespace {

/// Each costs renders, so a scene of many lights has only its first ones tried singly.
constexpr size_t kMostLightsTried = 8;

using Suspects = std::vector<Suspect>;
using Recoloring = Vec3 (*)(const Vec3&);

void recolor(TextureSlot& slot, Recoloring change) {
    if (!slot) return;
    const Texture& texture = *slot.texture;
    Image image(texture.width(), texture.height(), {"R", "G", "B", "A"});
    image.integer_bits = 16;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); x += kLanes) {
            const Vec4 texel = texture.texel(min(Int::iota() + x, image.width() - 1), image.height() - 1 - y);
            const size_t start = size_t(y) * size_t(image.width());
            store_colors(change(texel.xyz), image, start + size_t(x), start + size_t(image.width()));
            texel.w.store(image.row(3, y) + x, image.width() - x);
        }
    }
    slot.texture = std::make_shared<Texture>(image, Texture::Content::kData);
}

void flip_rows(TextureSlot& slot) {
    slot.per_u.y = -slot.per_u.y;
    slot.per_v.y = -slot.per_v.y;
    slot.offset.y = 1 - slot.offset.y;
}

void warp_camera(Scene& scene, Vec2f zoom, Vec2f pixels) {
    const Camera& camera = scene.camera;
    const Matrix warp =
        Matrix::translation({2.0 * pixels.x / camera.size.x, -2.0 * pixels.y / camera.size.y, 0}) *
        Matrix::scaling({zoom.x, zoom.y, 1});
    scene.camera = Camera(camera.view_from_world, warp * camera.clip_from_view, camera.size);
}

void add_sampling_suspects(const Scene& scene, Suspects& all) {
    const RenderSettings& own = scene.render;
    const auto samples = [](int msaa) {
        return msaa == 1 ? std::string("no MSAA") : fmt::format("{}x MSAA", msaa);
    };
    const char* origin = own.bottom_origin ? "top" : "bottom";
    for (const bool flips : {false, true}) {
        for (const int msaa : {1, 2, 4, 8}) {
            if (msaa == own.msaa && !flips) continue;
            const std::string rows = fmt::format(
                "The capture counts rows from the {0}, as with render.row_origin = \"{0}\".", origin);
            all.push_back({msaa == own.msaa
                               ? Finding{"row-origin", rows}
                               : Finding{"msaa", fmt::format("The capture has {}, and the golden has {}.{}",
                                                             samples(msaa), samples(own.msaa),
                                                             flips ? " " + rows : "")},
                           [=](Scene& s) {
                               s.render.msaa = msaa;
                               s.render.bottom_origin = s.render.bottom_origin != flips;
                           }});
        }
    }
    for (const float y : {0.f, -0.5f, 0.5f}) {
        for (const float x : {0.f, -0.5f, 0.5f}) {
            if (x != 0 || y != 0) all.push_back(shift_suspect({x, y}));
        }
    }
}

void add_material_suspects(const Scene& scene, size_t index, Suspects& all) {
    const Material& material = scene.materials[index];
    const auto is_alone = std::ranges::count_if(scene.materials, &Material::is_textured) == 1;
    // A mistake may be in one material, or in how all are loaded.
    const auto add = [&](const char* cause, const char* what, const std::function<void(Material&)>& change) {
        all.push_back({{cause, fmt::format("In the material {}, {}.", material.name, what)},
                       [=](Scene& s) { change(s.materials[index]); }});
        if (!is_alone || !material.is_textured)
            all.push_back({{cause, fmt::format("In every material, {}.", what)},
                           [=](Scene& s) { std::ranges::for_each(s.materials, change); }});
    };
    const Recoloring encode = [](const Vec3& c) { return srgb_from_linear(c); },
                     decode = [](const Vec3& c) { return linear_from_srgb(c); };
    if (material.texture) {
        add("texture-missing", "the texture is missing", [](Material& m) { m.texture = {}; });
        add("texture-color-space", "the texture is read as linear, though it is sRGB",
            [=](Material& m) { recolor(m.texture, encode); });
        add("texture-color-space", "the texture is sRGB-decoded once too often",
            [=](Material& m) { recolor(m.texture, decode); });
        add("texture-flipped", "the texture is upside down", [](Material& m) { flip_rows(m.texture); });
        add("texture-filter", "the texture has no mipmaps",
            [](Material& m) { m.texture.sampler.mips = MipFilter::kNone; });
        add("texture-filter", "the texture is not filtered", [](Material& m) {
            m.texture.sampler.mips = MipFilter::kNone;
            m.texture.sampler.magnify = m.texture.sampler.minify = Filter::kPoint;
        });
    }
    if (material.normal_texture) {
        add("normal-map", "the normal map is missing", [](Material& m) { m.normal_texture = {}; });
        add("texture-color-space", "the normal map is decoded as sRGB",
            [=](Material& m) { recolor(m.normal_texture, decode); });
        add("normal-map", "the normal map's green is inverted", [](Material& m) {
            recolor(m.normal_texture, [](const Vec3& c) { return Vec3(c.x, 1 - c.y, c.z); });
        });
    }
    add("color-space", "the colour is taken as sRGB, though it is linear",
        [=](Material& m) { m.color.xyz = lane_of(decode(Vec3(m.color.xyz)), 0); });
    add("color-space", "the colour is an sRGB value that was never decoded",
        [=](Material& m) { m.color.xyz = lane_of(encode(Vec3(m.color.xyz)), 0); });
    add("culling", "front faces are culled", [](Material& m) { m.state.cull = Cull::kFront; });
}

void add_instance_suspects(const Scene& scene, const Instance& instance, Suspects& all) {
    const std::string& name = scene.object_of(instance).name;
    const int object = instance.object();
    if (std::ranges::any_of(scene.materials, &Material::has_outline)) {
        all.push_back({{"outline-missing", "The outlines are missing."}, [](Scene& s) {
                           for (Material& material : s.materials) material.outline.reset();
                       }});
    }
    all.push_back({{"object-missing", fmt::format("The object {} is missing.", name)}, [=](Scene& s) {
                       std::erase_if(s.instances, [&](const Instance& p) { return p.object() == object; });
                   }});
    add_material_suspects(scene, size_t(instance.material()), all);
}

void add_light_suspects(const Scene& scene, Suspects& all) {
    for (size_t i = 0; i < min(scene.lights.size(), kMostLightsTried); ++i) {
        const Light& light = scene.lights[i];
        if (light.casts_shadows && scene.shadows.method != ShadowMethod::kNone)
            all.push_back({{"shadows", fmt::format("The light {} casts no shadows.", light.name)},
                           [=](Scene& s) { s.lights[i].casts_shadows = false; }});
        if (light.type == LightType::kDirectional) {
            all.push_back(
                {{"light-direction", fmt::format("The light {} shines the opposite way.", light.name)},
                 [=](Scene& s) { s.lights[i].direction = -s.lights[i].direction; },
                 true});
        }
        for (int axis = 0; axis < 3; ++axis) {
            all.push_back(
                {{"light-direction", fmt::format("The light {} is mirrored in {}: check the handedness.",
                                                 light.name, "xyz"[axis])},
                 [=](Scene& s) {
                     s.lights[i].direction[axis] *= -1;
                     s.lights[i].position[axis] *= -1;
                 },
                 true});
        }
    }
}

void scale_fog(Scene& scene, const Vec3f& factor) {
    if (factor.x == 0) {
        scene.fog.reset();
        scene.distance_fog.reset();
    }
    if (scene.distance_fog) {
        DistanceFog& fog = *scene.distance_fog;
        fog.density *= factor.x;
        fog.end = fog.start + (fog.end - fog.start) / factor.x;
    }
    if (scene.fog && scene.fog->medium) {
        scene.fog->medium->scattering *= factor.x;
        scene.fog->medium->absorption *= factor.x;
    }
}

void scale_ambient(Scene& scene, const Vec3f& factor) {
    for (Vec3f& term : scene.environment.ambient_probe) term = term * factor;
    if (scene.probes.has_volume()) scene.probes.intensity *= factor.y;
}

}  // namespace

Suspect LightingTerm::times(const Vec3f& factor) const {
    const std::string how =
        max_component(factor) == 0 ? "missing"
        : !has_color               ? fmt::format("{:.3g} times as strong as in the golden", factor.x)
        : min_component(factor) == max_component(factor)
            ? describe_factor(factor.x)
            : fmt::format("tinted by ({:.2f}, {:.2f}, {:.2f})", factor.x, factor.y, factor.z);
    return {{cause, fmt::format("{} {}.", subject, how)},
            [factor, apply = scale](Scene& s) { apply(s, factor); },
            needs_curvature || (cause == "ambient" && max_component(factor) > 0)};
}

std::vector<LightingTerm> lighting_terms(const Scene& scene, const Instance* instance) {
    std::vector<LightingTerm> terms;
    for (size_t i = 0; i < min(scene.lights.size(), kMostLightsTried); ++i) {
        terms.push_back({"light", fmt::format("The light {} is", scene.lights[i].name),
                         [=](Scene& s, const Vec3f& f) { s.lights[i].intensity = s.lights[i].intensity * f; },
                         true, true});
    }
    if (scene.lights.size() > 1) {
        terms.push_back({"light", "Every light is",
                         [](Scene& s, const Vec3f& f) {
                             for (Light& light : s.lights) light.intensity = light.intensity * f;
                         },
                         true, true});
    }
    if (max_component(scene.environment.ambient_probe[0]) > 0 || scene.probes.has_volume())
        terms.push_back({"ambient", "Ambient light is", scale_ambient});
    if (max_component(scene.environment.color) > 0)
        terms.push_back({"sky", "The sky is",
                         [](Scene& s, const Vec3f& f) { s.environment.color = s.environment.color * f; }});
    if (std::ranges::any_of(scene.materials,
                            [](const Material& m) { return max_component(m.emission) > 0; })) {
        terms.push_back({"emission", "Emission is", [](Scene& s, const Vec3f& f) {
                             for (Material& m : s.materials) m.emission = m.emission * f;
                         }});
    }
    if (scene.shadows.method != ShadowMethod::kNone && !scene.lights.empty()) {
        terms.push_back({"shadows", "Shadows are",
                         [](Scene& s, const Vec3f& f) {
                             if (f.x == 0) s.shadows.method = ShadowMethod::kNone;
                             for (Light& light : s.lights)
                                 light.shadow_strength = min(1.f, light.shadow_strength * f.x);
                         },
                         false});
    }
    if (scene.fog || scene.distance_fog) terms.push_back({"fog", "Fog is", scale_fog, false});
    if (instance != nullptr) {
        terms.push_back({"material-color",
                         fmt::format("The colour of the material {} is", scene.material_of(*instance).name),
                         [index = size_t(instance->material())](Scene& s, const Vec3f& f) {
                             s.materials[index].color.xyz = s.materials[index].color.xyz * f;
                         },
                         true, true});
    }
    return terms;
}

std::vector<Suspect> usual_suspects(const Scene& scene, const Instance* instance) {
    Suspects all;
    for (const LightingTerm& term : lighting_terms(scene, nullptr)) all.push_back(term.times(Vec3f(0)));
    add_sampling_suspects(scene, all);
    if (instance != nullptr) add_instance_suspects(scene, *instance, all);
    add_light_suspects(scene, all);
    return all;
}

Suspect shift_suspect(Vec2f pixels) {
    std::vector<std::string> ways;
    if (pixels.x != 0)
        ways.push_back(fmt::format("{:g} pixels {}", abs(pixels.x), pixels.x > 0 ? "right" : "left"));
    if (pixels.y != 0)
        ways.push_back(fmt::format("{:g} pixels {}", abs(pixels.y), pixels.y > 0 ? "down" : "up"));
    return {{"pixel-offset", fmt::format("The capture is drawn {}: check the viewport, and any jitter.",
                                         join(ways, " and "))},
            [=](Scene& s) { warp_camera(s, {1, 1}, pixels); }};
}

std::vector<Suspect> zoom_suspects(const Scene& scene, double zoom) {
    const Camera& camera = scene.camera;
    const double focal = abs(camera.clip_from_view[1][1]), aspect = double(camera.size.x) / camera.size.y;
    Suspects all;
    const auto add = [&](double by, const std::string& detail) {
        if (abs(by - 1) > 1e-4 && abs(by / zoom - 1) < 0.02)
            all.push_back({{"field-of-view", detail},
                           [=](Scene& s) { warp_camera(s, {float(by), float(by)}, {0, 0}); }});
    };
    if (camera.orthographic) {
        for (const double unit : {0.1, 0.01, 1e-4}) {
            const double height = max(unit, std::round(2 / (focal * zoom) / unit) * unit);
            add(2 / (focal * height),
                fmt::format("The capture's view is {:g} high, not {:g}.", height, 2 / focal));
        }
        return all;
    }
    const auto angle_of = [](double length) { return 2 * std::atan(1 / length) / radians(1.0); };
    add(aspect, "The capture takes the vertical field of view for the horizontal one.");
    add(1 / aspect, "The capture takes the horizontal field of view for the vertical one.");
    for (const double unit : {1.0, 0.1, 0.01}) {
        const double angle = max(unit, std::round(angle_of(focal * zoom) / unit) * unit);
        add(1 / (focal * std::tan(radians(angle) / 2)),
            fmt::format("The capture's vertical field of view is {:g} degrees, not {:g}.", angle,
                        angle_of(focal)));
    }
    return all;
}

std::vector<Suspect> aspect_suspects(const Scene& scene, Vec2f zoom) {
    const double own = abs(scene.camera.clip_from_view[1][1] / scene.camera.clip_from_view[0][0]),
                 seen = own / zoom.x;
    Suspects all;
    for (const double aspect : {1.0, 4.0 / 3, 1.6, 16.0 / 9, 1 / own, std::round(seen * 100) / 100}) {
        if (abs(aspect / seen - 1) > 0.02 || abs(aspect / own - 1) < 0.005) continue;
        all.push_back(
            {{"aspect", fmt::format("The capture's projection has an aspect ratio of {:.3g}, not {:.3g}.",
                                    aspect, own)},
             [=](Scene& s) { warp_camera(s, {float(own / aspect), 1}, {0, 0}); }});
    }
    return all;
}

}  // namespace tehon
