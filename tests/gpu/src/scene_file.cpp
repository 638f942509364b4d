#include "scene_file.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "draw_order.hpp"
#include "error.hpp"
#include "state_keys.hpp"
#include "table.hpp"

namespace gpu {
namespace {

namespace fs = std::filesystem;

using Materials = std::map<std::string, Material>;
using Meshes = std::map<fs::path, Mesh>;

/// Reads a table of named tables, such as [lights], in the order of the file.
template <typename Read>
auto read_each(Table& root, std::string_view key, Read read) {
    return root.within(key, [&](Table& group) {
        std::vector<decltype(read(group))> items;
        for (const std::string& name : group.keys()) items.push_back(group.within(name, read));
        return items;
    });
}

std::string read_text(const fs::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator(file), {}};
}

fs::path read_path(Table& table, std::string_view key, const fs::path& folder) {
    fs::path path = folder / table.get<std::string>(key);
    if (!fs::is_regular_file(path)) table.fail(key, "there is no file " + path.string());
    return path;
}

void read_canvas(Table& table, Scene& scene) {
    using enum Display;
    scene.display = table.optional_choice<Display>("display", {{"srgb", srgb},
                                                               {"unity-neutral", unity_neutral},
                                                               {"aces-narkowicz", aces_narkowicz},
                                                               {"khronos-pbr-neutral", khronos_pbr_neutral}});
    scene.exposure_stops = table.get("exposure", scene.exposure_stops);
}

/// A scene with nothing in it yet.
Scene read_render(Table& table) {
    using enum Format;
    Scene scene;
    table.optional_choice<bool>("mode", {{"shader", true}});
    const auto [width, height] = table.get("size", std::array{scene.size.width, scene.size.height});
    scene.size = {width, height};
    scene.rows_from_bottom = table.optional_choice<bool>("row_origin", {{"top", false}, {"bottom", true}});
    scene.samples = table.get("msaa", 1);
    if (scene.samples != 1 && scene.samples != 4) table.fail("msaa", "must be 1 or 4");
    if (scene.samples > 1 && !scene.rows_from_bottom) table.fail("msaa", "needs row_origin = \"bottom\"");
    if (table.get("reversed_z", false)) table.fail("reversed_z", "OpenGL's depth is not reversed");
    scene.sorts_by_depth =
        table.optional_choice<bool>("blend_order", {{"far-to-near", true}, {"file", false}});
    if (table.has("target")) {
        scene.format = table.choice<Format>("target", {{"float", float32},
                                                       {"half", half},
                                                       {"r11g11b10", r11g11b10},
                                                       {"8-bit", srgb8},
                                                       {"canvas", canvas}});
    }
    if (scene.format == canvas) read_canvas(table, scene);
    return scene;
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
    bool transparent;
};

Environment read_environment(Table& table) {
    const Vec3 color = table.get("color", Vec3{});
    return {color, table.get("sh", std::array<Vec3, 9>{color}), table.get("transparent", false)};
}

/// These keys say how the file was baked, and do not change the picture.
void skip_bake_keys(Table& table) {
    for (const char* key : {"min", "max"}) table.get(key, Vec3{});
    for (const char* key : {"top_level", "samples", "dilation"}) table.get(key, 0);
    for (const char* key : {"virtual_offset", "window"}) table.get(key, false);
    table.get("spacing", 0.0F);
}

std::optional<ProbeVolume> read_volume(Table& table, const fs::path& folder) {
    using enum LeakReduction;
    if (!table.has("file")) return std::nullopt;
    skip_bake_keys(table);
    ProbeVolume volume{.file = load_probes(read_path(table, "file", folder))};
    if (table.has("encoding") &&
        table.choice<bool>("encoding", {{"float", false}, {"apv", true}}) != volume.file.apv)
        table.fail("encoding", "must be the file's");
    volume.leak_reduction = table.optional_choice<LeakReduction>(
        "leak_reduction", {{"quality", quality}, {"performance", performance}, {"none", none}});
    const float default_scale = std::min(volume.file.spacing, 1.0F);
    volume.normal_bias = table.get("normal_bias", default_scale * volume.normal_bias);
    volume.view_bias = table.get("view_bias", default_scale * volume.view_bias);
    return volume;
}

Probe read_probes(Table& table, const std::array<Vec3, 9>& sh, const fs::path& folder) {
    return {.sh = sh,
            .l2 = table.optional_choice<bool>("bands", {{"l2", true}, {"l1", false}}),
            .per_vertex = table.optional_choice<bool>("evaluate", {{"pixel", false}, {"vertex", true}}),
            .volume = read_volume(table, folder)};
}

std::vector<Cascade> read_cascades(Table& table) {
    const std::size_t count = table.positive("cascades", 1);
    if (count != 1 && count != 4) table.fail("cascades", "must be 1 or 4");
    const auto matrices = table.get<std::vector<std::array<float, 16>>>("matrices");
    const auto spheres = table.get<std::vector<std::array<float, 4>>>("spheres");
    if (matrices.size() != count) table.fail("matrices", "expected one for each cascade");
    if (spheres.size() != count) table.fail("spheres", "expected one for each cascade");

    std::vector<Cascade> cascades;
    for (std::size_t i = 0; i < count; ++i) {
        const auto& m = matrices[i];
        if (m[12] != 0 || m[13] != 0 || m[14] != 0 || m[15] != 1)
            table.fail("matrices", "the last row must be [0, 0, 0, 1]");
        const auto column = [&](int j) { return Vec3{m[j], m[4 + j], m[8 + j]}; };
        cascades.push_back({{column(0), column(1), column(2), column(3)}, spheres[i]});
    }
    return cascades;
}

Shadows read_shadows(Table& table) {
    using enum ShadowMethod;
    using enum ShadowFilter;
    Shadows shadows;
    shadows.method =
        table.optional_choice<ShadowMethod>("method", {{"rays", rays}, {"map", map}, {"none", none}});
    if (shadows.method != map) return shadows;

    shadows.filter =
        table.optional_choice<ShadowFilter>("filter", {{"hard", hard}, {"soft-medium", soft_medium}});
    shadows.resolution = table.positive("resolution", shadows.resolution);
    shadows.distance = table.positive("distance", shadows.distance);
    shadows.border = table.get("border", shadows.border);
    shadows.depth_bias = table.get("depth_bias", shadows.depth_bias);
    shadows.normal_bias = table.get("normal_bias", shadows.normal_bias);
    shadows.near = table.positive("near", shadows.near);
    if (table.has("matrices")) shadows.cascades = read_cascades(table);
    return shadows;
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
        if (table.has("range")) light.range = table.positive("range", light.range);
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

MToon read_mtoon(Table& table) {
    MToon mtoon;
    mtoon.shade_color = table.get("shade_color", mtoon.shade_color);
    mtoon.shading_shift = table.get("shading_shift", mtoon.shading_shift);
    mtoon.shading_toony = table.get("shading_toony", mtoon.shading_toony);
    mtoon.gi_equalization = table.get("gi_equalization", mtoon.gi_equalization);
    mtoon.rim_color = table.get("rim_color", mtoon.rim_color);
    mtoon.rim_power = table.get("rim_power", mtoon.rim_power);
    mtoon.rim_lift = table.get("rim_lift", mtoon.rim_lift);
    mtoon.rim_lighting_mix = table.get("rim_lighting_mix", mtoon.rim_lighting_mix);
    return mtoon;
}

Outline read_outline(Table& table, const Material& material) {
    using enum OutlineSpace;
    return {.space = table.optional_choice<OutlineSpace>("space", {{"world", world}, {"screen", screen}}),
            .width = table.get<float>("width"),
            .color = table.get("color", Vec3{}),
            .lighting_mix = table.get("lighting_mix", material.shading == Shading::mtoon ? 1.0F : 0.0F),
            .state = read_state(table, material.state)};
}

void read_transparency(Table& table, Material& material) {
    enum class Mode { opaque, mask, blend };
    const auto mode = table.optional_choice<Mode>(
        "alpha_mode", {{"opaque", Mode::opaque}, {"mask", Mode::mask}, {"blend", Mode::blend}});
    RenderState& state = material.state;
    if (mode == Mode::blend) {
        state.blend = Blend{};
        state.writes_depth = false;
    }
    state = read_state(table, state);
    if (state.blend && mode != Mode::blend && table.has("alpha_mode"))
        table.fail("alpha_mode", "must be \"blend\" beside a blend key");
    if (mode == Mode::mask) material.alpha_cutoff = table.get("alpha_cutoff", 0.5F);
    if (mode == Mode::mask || state.blend || state.alpha_to_coverage)
        material.alpha = table.get("alpha", material.alpha);
    material.queue = table.get("queue", material.queue);
}

Texture read_texture(Table& table, const fs::path& folder) {
    Texture texture{.image = load_ppm(read_path(table, "file", folder))};
    texture.tiling = table.get("tiling", texture.tiling);
    texture.offset = table.get("offset", texture.offset);
    return texture;
}

Material read_material(Table& table, const fs::path& folder) {
    using enum Shading;
    Material material;
    material.shading = table.choice<Shading>(
        "type", {{"unlit", unlit}, {"lambert", lambert}, {"urp-toon", urp_toon}, {"mtoon", mtoon}});
    material.color = table.get("color", material.color);
    material.emission = table.get("emission", material.emission);
    material.cull = table.optional_choice<Cull>(
        "cull", {{"back", Cull::back}, {"front", Cull::front}, {"off", Cull::off}});
    if (material.shading == mtoon) material.mtoon = read_mtoon(table);
    read_transparency(table, material);
    if (table.has("texture"))
        material.texture = table.within("texture", [&](Table& inner) { return read_texture(inner, folder); });
    if (table.has("outline"))
        material.outline =
            table.within("outline", [&](Table& inner) { return read_outline(inner, material); });
    return material;
}

Materials read_materials(Table& table, const fs::path& folder) {
    Materials materials;
    for (const std::string& name : table.keys()) {
        materials[name] = table.within(name, [&](Table& inner) { return read_material(inner, folder); });
        materials[name].name = name;
    }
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
    march.camera_inside = table.get("camera_inside", march.camera_inside);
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
    Field field{.file = path.string(),
                .source = read_text(path),
                .bound = table.optional_choice<Bound>(
                    "bound", {{"cube", Bound::cube}, {"screen", Bound::screen}, {"sphere", Bound::sphere}}),
                .follow_scale = table.get("follow_scale", false),
                .march = table.within("march", [&](Table& march) { return read_march(march, camera); }),
                .properties = table.within("properties", read_properties)};
    const bool uraymarching_object =
        field.march.style == MarchStyle::uraymarching && field.bound != Bound::screen;
    if (!uraymarching_object && (field.follow_scale || field.march.camera_inside))
        table.fail("sdf",
                   "follow_scale and camera_inside need the uraymarching style and a cube or a sphere");
    return field;
}

Transform read_placement(Table& table) {
    const Vec3 scale = table.get("scale", Vec3{1, 1, 1});
    if (scale.x * scale.y * scale.z == 0) table.fail("scale", "must not be zero along any axis");
    return placement(table.get("position", Vec3{}), table.get("rotation", Vec3{}), scale);
}

Object read_object(Table& table, const Materials& materials, Meshes& meshes, const Camera& camera,
                   const fs::path& folder) {
    Object object;
    if (table.has("sdf")) {
        object.field = read_field(table, camera, folder);
        object.mesh = cube();
    } else if (table.has("mesh")) {
        const fs::path path = read_path(table, "mesh", folder);
        if (!meshes.contains(path)) meshes[path] = load_obj(path);
        object.mesh = meshes[path];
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
    const Material& material = object.material;
    if (material.texture && !object.mesh.has_uvs)
        table.fail("material", "a texture needs a quad, or a mesh with normals and texture coordinates");
    if (object.field && (material.state.blend || material.state.alpha_to_coverage || material.alpha_cutoff ||
                         material.outline || material.cull != Cull::back))
        table.fail("material", "a field's material cannot use alpha, have an outline or set cull");
    if (object.field && object.field->march.camera_inside) object.material.cull = Cull::off;
    return object;
}

Fog read_fog(Table& table, const Camera& camera) {
    using enum FogModel;
    using enum FogOffset;
    using enum Upsampling;
    Fog fog;
    fog.model = table.choice<FogModel>("model", {{"accumulate", accumulate}, {"stepped", stepped}});
    fog.offset = table.optional_choice<FogOffset>(
        "offset", {{"none", none}, {"gradient-noise", gradient_noise}, {"bayer", bayer}});
    fog.steps = table.positive("steps", fog.steps);
    fog.stop_at_depth = table.get("stop_at_depth", fog.stop_at_depth);
    fog.divisor = table.positive("divisor", fog.divisor);
    fog.upsampling = table.optional_choice<Upsampling>(
        "upsampling",
        {{"bilinear", bilinear}, {"depth-aware", depth_aware}, {"nearest-depth", nearest_depth}});
    fog.blur = table.get("blur", fog.blur);
    fog.blur_radius = table.positive("blur_radius", fog.blur_radius);
    fog.blur_sigma = table.positive("blur_sigma", fog.blur_sigma);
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

bool can_map_shadows(const Scene& scene) {
    if (scene.lights.size() != 1 || std::ranges::any_of(scene.objects, is_field)) return false;
    const Light& light = scene.lights.front();
    if (scene.shadows.cascades.empty())
        return light.type == LightType::spot && light.range > scene.shadows.near;
    return light.type == LightType::directional;
}

void refuse_unsupported_combinations(const Scene& scene, const Table& root) {
    const auto fields = std::ranges::count_if(scene.objects, is_field);
    if (fields > 1 && has_shadow_rays(scene))
        root.fail("objects", "several fields need shadows.method = \"none\"");
    const auto is_sphere_field = [](const Object& object) {
        return object.field && object.field->bound == Bound::sphere;
    };
    if (has_shadow_rays(scene) && std::ranges::any_of(scene.objects, is_sphere_field))
        root.fail("objects", "a sphere bound needs shadows.method = \"none\"");
    if (fields > 0 && scene.ambient.per_vertex) root.fail("probes", "a field needs evaluate = \"pixel\"");
    const auto is_mtoon = [](const Object& object) { return object.material.shading == Shading::mtoon; };
    if (scene.ambient.volume &&
        (scene.ambient.per_vertex || scene.fog || std::ranges::any_of(scene.objects, is_mtoon)))
        root.fail("probes", "a file needs evaluate = \"pixel\", no fog and no mtoon");
    if (scene.shadows.method == ShadowMethod::map && !can_map_shadows(scene))
        root.fail("shadows",
                  "a map needs no fields and one light: a sun with matrices, or a spot with a range");
    const auto is_cut_out = [](const Object& object) {
        return object.material.alpha_cutoff || object.material.state.alpha_to_coverage;
    };
    if (scene.shadows.method != ShadowMethod::none && std::ranges::any_of(scene.objects, is_cut_out))
        root.fail("objects", "a cut-out needs shadows.method = \"none\"");
    if (scene.fog && scene.format == Format::canvas) root.fail("fog", "cannot be drawn to a canvas");
    if (scene.fog && scene.samples > 1) root.fail("fog", "needs render.msaa = 1");
    if (scene.fog && scene.fog->model == FogModel::accumulate && scene.lights.size() != 1) {
        root.fail("fog", "the accumulate model needs exactly one light");
    }
}

toml::table parse(const std::string& text, const std::string& source) {
    try {
        return toml::parse(text, source);
    } catch (const toml::parse_error& error) {
        throw InputError("{}:{}: {}", source, error.source().begin.line, error.description());
    }
}

void change_render_key(toml::table& document, const std::string& change) {
    const std::size_t equals = change.find('=');
    if (equals == std::string::npos) throw InputError("--render {}: expected KEY=VALUE", change);
    const std::string key = change.substr(0, equals), value = change.substr(equals + 1);
    const char* quote = value.find_first_not_of("0123456789.-") == std::string::npos ? "" : "'";
    toml::table changed = parse(fmt::format("value = {0}{1}{0}", quote, value), "--render");
    if (toml::table* render = document.emplace<toml::table>("render").first->second.as_table())
        render->insert_or_assign(key, std::move(*changed.get("value")));
}

}  // namespace

Scene load_scene(const fs::path& path, const std::vector<std::string>& render_changes,
                 const std::optional<Bug>& bug) {
    const std::string text = read_text(path);
    toml::table document = parse(bug && bug->shader.empty() ? plant(*bug, text) : text, path.string());
    for (const std::string& change : render_changes) change_render_key(document, change);
    Table root(document);
    root.optional_choice<bool>("convention", {{"gltf", true}});
    const Environment environment = root.within("environment", read_environment);
    const Materials materials =
        root.within("materials", [&](Table& table) { return read_materials(table, path.parent_path()); });

    Scene scene = root.within("render", read_render);
    scene.time = root.get("time", scene.time);
    scene.camera = root.within("camera", read_camera);
    scene.background = environment.color;
    scene.transparent = environment.transparent;
    scene.ambient = root.within(
        "probes", [&](Table& table) { return read_probes(table, environment.sh, path.parent_path()); });
    scene.shadows = root.within("shadows", read_shadows);
    scene.lights = read_each(root, "lights", read_light);
    Meshes meshes;
    scene.objects = read_each(root, "objects", [&](Table& table) {
        return read_object(table, materials, meshes, scene.camera, path.parent_path());
    });
    sort_for_drawing(scene);
    if (root.has("fog"))
        scene.fog = root.within("fog", [&](Table& table) { return read_fog(table, scene.camera); });

    root.refuse_unread();
    refuse_unsupported_combinations(scene, root);
    return scene;
}

}  // namespace gpu
