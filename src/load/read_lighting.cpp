// The [lights], [environment], [shadows] and [probes] tables.
#include "load/scene_reader.h"

namespace tehon {
namespace {

Light read_light(const Scene& scene, Table& table, const std::string& name) {
    const Axes& axes = axes_of(scene.convention);
    Light light{.name = name,
                .type = table.choice<LightType>("type", {}),
                .mode = table.choice<LightMode>("mode", LightMode::kRealtime)};
    light.intensity = table.color("color", Vec3f(1), {0, 1e12}) *
                      (table.real("intensity", 1, {0, 1e18}) * axes.light_factor);
    light.casts_shadows = table.boolean("shadows", true);
    light.shadow_strength = table.real("shadow_strength", 1, kUnit);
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
    light.intensity *= float(axes.units_per_metre * axes.units_per_metre);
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
    for (const std::string& name : lights.keys())
        reader.scene.lights.push_back(read_light(reader.scene, lights.table(name), name));
}

void read_environment(SceneReader& reader) {
    Table& table = reader.root.table("environment");
    Environment& environment = reader.scene.environment;
    // A colour that came with the default scene of a bare model must not tint a sky that was asked for.
    const bool has_file = table.has("file");
    if (has_file && table.has("color") && table.find("color")->origin == table.find("file")->origin)
        table.at_most_one_of({"color", "file"});
    environment.color =
        (has_file ? Vec3f(1) : table.color("color", Vec3f(0))) * table.real("intensity", 1, {0, 1e8});
    if (has_file)
        environment.panorama = reader.inputs.texture(table.file("file"), Texture::Content::kOpaqueColor);
    const Matrix turned =
        reader.axes().scene_from_model * Matrix::scaling(Vec3d(1 / reader.axes().units_per_metre)) *
        Matrix::rotation(1, table.number("rotation", 0) * (reader.axes().left_handed ? -1 : 1));
    environment.world_from_panorama = Affine(turned);
    environment.panorama_from_world = Affine(inverse(turned));
    environment.transparent = table.boolean("transparent", false);
    environment.ambient_probe = table.has("sh") ? read_sh(table, "sh") : environment.project();
}

Sh read_sh(Table& table, std::string_view key) {
    const std::vector<double> numbers = table.numbers(key, {27, 12});
    const auto* first_row = table.find(key)->as<Node::Array>()->front().as<Node::Array>();
    if (first_row == nullptr || first_row->size() != 3) table.refuse(key, "must be 9 or 4 rows of [r, g, b]");
    Sh sh{};
    for (size_t i = 0; i < numbers.size(); ++i) sh[i / 3][int(i % 3)] = float(numbers[i]);
    return sh;
}

void read_shadows(SceneReader& reader) {
    Table& table = reader.root.table("shadows");
    reader.scene.shadows.method = table.choice<ShadowMethod>("method", ShadowMethod::kRays);
}

void read_probes(SceneReader& reader) {
    Table& table = reader.root.table("probes");
    ProbeSettings& probes = reader.scene.probes;
    const auto metre = float(reader.axes().units_per_metre);
    probes.bands = table.choice<ShBands>("bands", probes.bands);
    probes.evaluate = table.choice<Evaluate>("evaluate", probes.evaluate);
    if (!table.has("min") && !table.has("max") && !table.has("spacing")) return;
    BakeSettings& bake = probes.bake.emplace();
    bake.bounds = table.box();
    bake.spacing = table.real("spacing", metre, kPositive);
    const Vec3d bricks = Vec3d(bake.bounds.size()) / (3 * double{bake.spacing});
    if (const double count = ceil(bricks.x) * ceil(bricks.y) * ceil(bricks.z) * kBrickProbes;
        count > kMaxProbes) {
        table.refuse("spacing",
                     fmt::format("gives {:.3g} probes, which is past the limit of {}", count, kMaxProbes));
    }
    bake.samples = table.integer("samples", bake.samples, 1, kMaxSamples);
    bake.encoding = table.choice<ProbeEncoding>("encoding", bake.encoding);
    bake.virtual_offset = table.boolean("virtual_offset", true);
    probes.leak_reduction = table.choice<LeakReduction>("leak_reduction", probes.leak_reduction);
    // Unity's biases suit its default spacing of a metre, and would step over the probes of a finer grid.
    const float scale = min(bake.spacing, metre);
    probes.normal_bias = table.real("normal_bias", probes.normal_bias * scale);
    probes.view_bias = table.real("view_bias", probes.view_bias * scale);
    probes.intensity = table.real("intensity", 1, kNotNegative);
}

}  // namespace tehon
