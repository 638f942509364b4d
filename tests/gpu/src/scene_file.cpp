#include "scene_file.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "error.hpp"
#include "table.hpp"

namespace gpu {
namespace {

namespace fs = std::filesystem;

using Materials = std::map<std::string, Material>;

/// Reads a table of named tables, such as [lights], in the order of the file.
template <typename Read>
auto read_each(Table& root, std::string_view key, Read read) {
    return root.within(key, [&](Table& group) {
        std::vector<decltype(read(group))> items;
        for (const std::string& name : group.keys()) items.push_back(group.within(name, read));
        return items;
    });
}

fs::path read_path(Table& table, std::string_view key, const fs::path& folder) {
    fs::path path = folder / table.get<std::string>(key);
    if (!fs::is_regular_file(path)) table.fail(key, "there is no file " + path.string());
    return path;
}

Size read_render(Table& table) {
    table.optional_choice<bool>("mode", {{"shader", true}});
    const Size fallback;
    const auto [width, height] = table.get("size", std::array{fallback.width, fallback.height});
    return {width, height};
}

Camera read_camera(Table& table) {
    Camera camera;
    camera.position = table.get<Vec3>("position");
    camera.look_at = table.get<Vec3>("look_at");
    camera.up = table.get("up", camera.up);
    camera.fov_y_degrees = table.positive("fov_y", camera.fov_y_degrees);
    camera.near = table.positive("near", camera.near);
    camera.far = table.get("far", camera.far);
    if (camera.far <= camera.near) table.fail("far", "must be beyond near");
    if (length(cross(camera.look_at - camera.position, camera.up)) == 0) {
        table.fail("look_at", "must be away from position, and not along up");
    }
    return camera;
}

struct Environment {
    Vec3 color;
    std::array<Vec3, 9> sh;
};

Environment read_environment(Table& table) {
    const Vec3 color = table.get("color", Vec3{});
    return {color, table.get("sh", std::array<Vec3, 9>{color})};
}

Probe read_probes(Table& table, const std::array<Vec3, 9>& sh) {
    return {.sh = sh,
            .l2 = table.optional_choice<bool>("bands", {{"l2", true}, {"l1", false}}),
            .per_vertex = table.optional_choice<bool>("evaluate", {{"pixel", false}, {"vertex", true}})};
}

bool read_shadow_rays(Table& table) {
    return table.optional_choice<bool>("method", {{"rays", true}, {"none", false}});
}

Light read_light(Table& table) {
    using enum LightType;
    Light light;
    light.type =
        table.choice<LightType>("type", {{"directional", directional}, {"point", point}, {"spot", spot}});
    light.intensity = table.get<float>("intensity") * table.get("color", Vec3{1, 1, 1});
    if (light.type == directional) {
        table.get("angular_diameter", 0.0F);  // a shader aims at the light's centre, whatever its size
    } else {
        light.position = table.get<Vec3>("position");
    }
    if (light.type != point) {
        const auto direction = table.get<Vec3>("direction");
        if (length(direction) == 0) table.fail("direction", "must not be zero");
        light.direction = normalize(direction);
    }
    if (light.type == spot) {
        const auto [inner, outer] = table.get<std::array<float, 2>>("cone");
        light.inner_degrees = inner;
        light.outer_degrees = outer;
    }
    return light;
}

Material read_material(Table& table) {
    using enum Shading;
    Material material;
    material.shading =
        table.choice<Shading>("type", {{"unlit", unlit}, {"lambert", lambert}, {"urp-toon", urp_toon}});
    material.color = table.get("color", material.color);
    material.emission = table.get("emission", material.emission);
    return material;
}

Materials read_materials(Table& table) {
    Materials materials;
    for (const std::string& name : table.keys()) materials[name] = table.within(name, read_material);
    return materials;
}

March read_march(Table& table, const Camera& camera) {
    using enum MarchStyle;
    March march;
    march.style = table.optional_choice<MarchStyle>(
        "style", {{"uraymarching", uraymarching}, {"shadertoy", shadertoy}});
    march.loop = table.positive("loop", march.loop);
    march.min_distance = table.positive("min_distance", march.min_distance);
    march.normal_delta = table.positive("normal_delta", march.normal_delta);
    march.max_distance = table.positive("max_distance", camera.far);
    march.shadow_loop = table.positive("shadow_loop", march.shadow_loop);
    march.shadow_min_distance = table.positive("shadow_min_distance", march.shadow_min_distance);
    march.shadow_offset = table.get("shadow_offset", 2 * (march.min_distance + march.shadow_min_distance));
    return march;
}

auto read_properties(Table& table) {
    std::map<std::string, std::vector<float>> properties;
    for (const std::string& name : table.keys()) {
        const auto& values = properties[name] = table.get<std::vector<float>>(name);
        if (values.empty() || values.size() > 4) table.fail(name, "expected one to four numbers");
    }
    return properties;
}

Field read_field(Table& table, const Camera& camera, const fs::path& folder) {
    const fs::path path = read_path(table, "sdf", folder);
    if (path.extension() != ".glsl") table.fail("sdf", "only .glsl fields are supported");
    std::ifstream file(path);
    return {
        .file = path.string(),
        .source = {std::istreambuf_iterator(file), {}},
        .bound = table.optional_choice<Bound>("bound", {{"cube", Bound::cube}, {"screen", Bound::screen}}),
        .march = table.within("march", [&](Table& march) { return read_march(march, camera); }),
        .properties = table.within("properties", read_properties)};
}

Transform read_placement(Table& table) {
    const Vec3 scale = table.get("scale", Vec3{1, 1, 1});
    if (scale.x * scale.y * scale.z == 0) table.fail("scale", "must not be zero along any axis");
    return placement(table.get("position", Vec3{}), table.get("rotation", Vec3{}), scale);
}

Object read_object(Table& table, const Materials& materials, const Camera& camera, const fs::path& folder) {
    Object object;
    if (table.has("sdf")) {
        object.field = read_field(table, camera, folder);
        object.mesh = cube();
    } else if (table.has("mesh")) {
        object.mesh = load_obj(read_path(table, "mesh", folder));
    } else {
        object.mesh = table.choice<Mesh (*)()>("shape", {{"cube", cube}, {"plane", plane}, {"quad", quad}})();
    }
    if (!is_screen_field(object)) object.world_from_object = read_placement(table);

    object.shadows_only = table.get("shadows_only", false);
    if (!object.shadows_only || table.has("material")) {
        const auto material = materials.find(table.get<std::string>("material"));
        if (material == materials.end()) table.fail("material", "there is no such material");
        object.material = material->second;
    }
    return object;
}

Fog read_fog(Table& table, const Camera& camera) {
    using enum FogModel;
    using enum FogOffset;
    Fog fog;
    fog.model = table.choice<FogModel>("model", {{"accumulate", accumulate}, {"stepped", stepped}});
    fog.offset = table.optional_choice<FogOffset>(
        "offset", {{"none", none}, {"gradient-noise", gradient_noise}, {"bayer", bayer}});
    fog.steps = table.positive("steps", fog.steps);
    if (fog.model == accumulate) {
        fog.extinction = table.get<float>("extinction");
        fog.intensity = table.get<float>("intensity");
        fog.color = table.get("color", fog.color);
    } else {
        fog.scattering = table.get<Vec3>("scattering");
        fog.absorption = table.get("absorption", fog.absorption);
        fog.anisotropy = table.get("anisotropy", fog.anisotropy);
        fog.range = table.positive("range", camera.far);
    }
    return fog;
}

void refuse_unsupported_combinations(const Scene& scene, const Table& root) {
    const auto fields = std::ranges::count_if(scene.objects, is_field);
    if (fields > 1 && scene.shadow_rays)
        root.fail("objects", "several fields need shadows.method = \"none\"");
    if (fields > 0 && scene.ambient.per_vertex) root.fail("probes", "a field needs evaluate = \"pixel\"");
    if (scene.fog && scene.fog->model == FogModel::accumulate && scene.lights.size() != 1) {
        root.fail("fog", "the accumulate model needs exactly one light");
    }
}

toml::table parse(const fs::path& path) {
    try {
        return toml::parse_file(path.string());
    } catch (const toml::parse_error& error) {
        throw InputError("{}:{}: {}", path.string(), error.source().begin.line, error.description());
    }
}

}  // namespace

Scene load_scene(const fs::path& path) {
    const toml::table document = parse(path);
    Table root(document);
    root.optional_choice<bool>("convention", {{"gltf", true}});
    const Environment environment = root.within("environment", read_environment);
    const Materials materials = root.within("materials", read_materials);

    Scene scene;
    scene.time = root.get("time", scene.time);
    scene.size = root.within("render", read_render);
    scene.camera = root.within("camera", read_camera);
    scene.background = environment.color;
    scene.ambient = root.within("probes", [&](Table& table) { return read_probes(table, environment.sh); });
    scene.shadow_rays = root.within("shadows", read_shadow_rays);
    scene.lights = read_each(root, "lights", read_light);
    scene.objects = read_each(root, "objects", [&](Table& table) {
        return read_object(table, materials, scene.camera, path.parent_path());
    });
    if (root.has("fog"))
        scene.fog = root.within("fog", [&](Table& table) { return read_fog(table, scene.camera); });

    root.refuse_unread();
    refuse_unsupported_combinations(scene, root);
    return scene;
}

}  // namespace gpu
