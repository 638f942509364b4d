// The [lights] and [environment] tables.
#include "load/scene_file/scene_reader.h"
#include "load/sky.h"

namespace tehon {
namespace {

Light read_light(const SceneReader& reader, Table& table, const std::string& name, int earlier_mixed) {
    const Scene& scene = reader.scene;
    const Axes& axes = axes_of(scene.convention);
    Light light{.name = name,
                .type = table.choice<LightType>("type", {}),
                .mode = table.choice<LightMode>("mode", LightMode::kRealtime)};
    const Vec3f color = table.color("color", Vec3f(1), {0, 1e12});
    const float strength = table.real("intensity", 1, {0, 1e18}) * axes.light_factor;
    const float area =
        light.type == LightType::kDirectional ? 1 : float(axes.units_per_metre * axes.units_per_metre);
    light.intensity = color * strength * area;
    light.gamma_intensity = srgb_from_linear(color) * strength * area;
    light.casts_shadows = table.boolean("shadows", true);
    light.shadow_strength = table.real("shadow_strength", 1, kUnit);
    // Mixed lights take the four channels in their order, unless they say which the engine gave them.
    if (light.mode == LightMode::kMixed)
        light.mask_channel = table.integer("mask_channel", earlier_mixed < 4 ? earlier_mixed : -1, -1, 3);
    if (light.type != LightType::kPoint) {
        table.at_most_one_of({"direction", "rotation"});
        light.direction =
            Vec3f(table.has("rotation") ? read_rotation(table, scene.convention).vector(axes.forward)
                                        : table.direction("direction", {}));
    }
    if (light.type == LightType::kDirectional) {
        const double half_sine = std::sin(radians(table.number("angular_diameter", 0, {0, 180})) / 4);
        // A disc smaller than this cannot be told from a point in floats.
        light.cap_height = half_sine > 1e-5 ? float(2 * half_sine * half_sine) : 0;
        return light;
    }
    light.position = Vec3f(table.vector("position", {}, {-kMaxCoordinate, kMaxCoordinate}));
    if (table.has("range")) light.range = table.real("range", {}, {0, 1e15, true});
    if (light.type == LightType::kSpot) {
        std::vector<double> cone = table.numbers("cone", {2}, {0, 180});
        if (cone[0] > cone[1] || cone[1] == 0)
            table.refuse("cone", "must be [inner, outer], with outer above 0 and no less than inner");
        if (scene.convention == Convention::kUnity) cone[1] = max(cone[1], 2.6);
        light.cos_inner = float(std::cos(radians(cone[0]) / 2));
        light.cos_outer = float(std::cos(radians(cone[1]) / 2));
    }
    return light;
}

}  // namespace

void read_lights(SceneReader& reader) {
    Table& lights = reader.root.table("lights");
    int mixed = 0;
    for (const std::string& name : lights.keys()) {
        reader.scene.lights.push_back(read_light(reader, lights.table(name), name, mixed));
        if (reader.scene.lights.back().mode == LightMode::kMixed) ++mixed;
    }
}

void read_environment(SceneReader& reader) {
    Table& table = reader.root.table("environment");
    Environment& environment = reader.scene.environment;
    // A colour that came with the default scene of a bare model must not tint a sky that was asked for.
    const bool has_file = table.has("file");
    if (has_file && table.has("color") && table.find("color")->origin == table.find("file")->origin)
        table.at_most_one_of({"color", "file"});
    const Vec3f color = has_file ? Vec3f(1) : table.color("color", Vec3f(0));
    const float intensity = table.real("intensity", 1, {0, 1e8});
    environment.color = color * intensity;
    if (!has_file) environment.gamma_color = srgb_from_linear(color) * intensity;
    if (has_file) load_sky(table.file("file"), reader.scene.convention, reader.inputs, environment);
    const Matrix turned =
        reader.axes().scene_from_model * Matrix::scaling(Vec3d(1 / reader.axes().units_per_metre)) *
        Matrix::rotation(1, table.number("rotation", 0) * (reader.axes().left_handed ? -1 : 1));
    environment.world_from_panorama = Affine(turned);
    environment.panorama_from_world = Affine(inverse(turned));
    environment.transparent = table.boolean("transparent", false);
    environment.ambient_probe =
        table.has("sh") ? read_sh(table, "sh")
                        : *reader.inputs.cache.get<Sh>(environment.cache_key("ambient probe"), [&] {
                              return std::make_shared<Sh>(environment.project());
                          });
}

Sh read_sh(Table& table, std::string_view key) {
    const std::vector<double> numbers = table.numbers(key, {27, 12});
    const auto* first_row = table.find(key)->as<Node::Array>()->front().as<Node::Array>();
    if (first_row == nullptr || first_row->size() != 3) table.refuse(key, "must be 9 or 4 rows of [r, g, b]");
    Sh sh{};
    for (size_t i = 0; i < numbers.size(); ++i) sh[i / 3][int(i % 3)] = float(numbers[i]);
    return sh;
}

}  // namespace tehon
