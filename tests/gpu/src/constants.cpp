#include "constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <type_traits>

namespace gpu {
namespace {

/// A GLSL expression and its type.
struct Value {
    std::string type, text;
};

Value glsl(bool value) { return {"bool", fmt::to_string(value)}; }
Value glsl(int value) { return {"int", fmt::to_string(value)}; }
Value glsl(double value) { return {"float", fmt::format("{:.9e}", value)}; }

template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
Value glsl(Enum value) {
    return glsl(static_cast<int>(value));
}

Value construct(const std::string& type, const std::vector<Value>& arguments) {
    std::vector<std::string> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), &Value::text);
    return {type, fmt::format("{}({})", type, fmt::join(texts, ", "))};
}

Value glsl(Size size) { return construct("vec2", {glsl(size.width), glsl(size.height)}); }
Value glsl(Vec3 v) { return construct("vec3", {glsl(v.x), glsl(v.y), glsl(v.z)}); }
Value glsl(const Transform& t) {
    return construct("mat4x3", {glsl(t.x), glsl(t.y), glsl(t.z), glsl(t.origin)});
}

template <std::size_t N>
Value glsl(const std::array<float, N>& parts) {
    std::vector<Value> arguments(N);
    std::ranges::transform(parts, arguments.begin(), [](float part) { return glsl(part); });
    return construct(fmt::format("vec{}", N), arguments);
}

Value glsl(const Cascade& cascade) {
    return construct("Cascade", {glsl(cascade.atlas_from_world), glsl(cascade.sphere)});
}

Value glsl(const MToon& m) {
    return construct(
        "MToon", {glsl(m.shade_color), glsl(m.shading_shift), glsl(m.shading_toony), glsl(m.gi_equalization),
                  glsl(m.rim_color), glsl(m.rim_power), glsl(m.rim_lift), glsl(m.rim_lighting_mix)});
}

Value glsl(const Outline& outline) {
    return construct("Outline", {glsl(outline.space), glsl(outline.width), glsl(outline.color),
                                 glsl(outline.lighting_mix)});
}

Value glsl(const Light& light) {
    const auto cosine = [](float cone_degrees) { return glsl(std::cos(radians(cone_degrees) / 2)); };
    return construct("Light",
                     {glsl(light.type), glsl(light.position), glsl(light.direction), glsl(light.intensity),
                      cosine(light.inner_degrees), cosine(light.outer_degrees), glsl(light.range)});
}

/// GLSL has no empty arrays, so an empty list gets one default element.
template <typename T>
Value glsl(std::span<const T> items) {
    std::vector<Value> elements;
    for (const T& item : items) elements.push_back(glsl(item));
    if (elements.empty()) elements.push_back(glsl(T{}));
    return construct(fmt::format("{}[{}]", elements.front().type, elements.size()), elements);
}

template <typename T>
std::string constant(std::string_view name, const T& value) {
    const auto [type, text] = glsl(value);
    return fmt::format("const {} {} = {};\n", type, name, text);
}

std::string camera_constants(const Camera& camera) {
    std::string text = constant("CAMERA_POSITION", camera.position);
    text += constant("CAMERA_LOOK_AT", camera.look_at);
    text += constant("CAMERA_UP", camera.up);
    text += constant("TAN_HALF_FOV_Y", std::tan(radians(camera.fov_y_degrees) / 2));
    text += constant("NEAR", camera.near);
    text += constant("FAR", camera.far);
    return text;
}

std::string light_constants(std::span<const Light> lights) {
    const auto sun = std::ranges::find(lights, LightType::directional, &Light::type);
    std::string text = constant("LIGHT_COUNT", static_cast<int>(lights.size()));
    text += constant("LIGHTS", lights);
    text += constant("MAIN_LIGHT", sun != lights.end() ? *sun : Light{});
    text += constant("MAIN_LIGHT_INDEX", static_cast<int>(sun - lights.begin()));
    return text;
}

std::string volume_constants(const ProbeVolume& volume) {
    std::string text = constant("BRICK_COUNT", static_cast<int>(volume.file.bricks.size()));
    text += constant("FIRST_CELL", volume.file.cells.low);
    text += constant("CELL_COUNTS", volume.file.cells.high - volume.file.cells.low);
    text += constant("VOLUME_ORIGIN", volume.file.origin);
    text += constant("VOLUME_SPACING", volume.file.spacing);
    text += constant("VOLUME_APV", volume.file.apv);
    text += constant("VOLUME_NORMAL_BIAS", volume.normal_bias);
    text += constant("VOLUME_VIEW_BIAS", volume.view_bias);
    text += constant("LEAK_REDUCTION", volume.leak_reduction);
    return text;
}

std::string probe_constants(const Probe& probe) {
    std::string text = constant("SH", std::span<const Vec3>(probe.sh));
    text += constant("SH_L2", probe.l2);
    text += constant("SH_PER_VERTEX", probe.per_vertex);
    text += volume_constants(probe.volume.value_or(ProbeVolume{}));
    return text;
}

std::string shadow_constants(const Shadows& shadows) {
    std::string text = constant("SHADOW_METHOD", shadows.method);
    text += constant("SHADOW_FILTER", shadows.filter);
    text += constant("SHADOW_RESOLUTION", shadows.resolution);
    text += constant("SHADOW_DISTANCE", shadows.distance);
    text += constant("SHADOW_BORDER", shadows.border);
    text += constant("SHADOW_DEPTH_BIAS", shadows.depth_bias);
    text += constant("SHADOW_NORMAL_BIAS", shadows.normal_bias);
    text += constant("SHADOW_NEAR", shadows.near);
    text += constant("CASCADE_COUNT", static_cast<int>(shadows.cascades.size()));
    text += constant("CASCADES", std::span(shadows.cascades));
    return text;
}

std::string state_constants(const std::string& prefix, const RenderState& state) {
    return constant(prefix + "_BLENDS", state.blend.has_value()) +
           constant(prefix + "_COVERS", state.alpha_to_coverage);
}

std::string material_constants(const Material& material) {
    std::string text = constant("MATERIAL", material.shading);
    text += constant("COLOR", material.color);
    text += constant("ALPHA", material.alpha);
    text += constant("ALPHA_CUTOFF", material.alpha_cutoff.value_or(-1));
    text += state_constants("SURFACE", material.state);
    text += state_constants("OUTLINE", material.outline.value_or(Outline{}).state);
    text += constant("EMISSION", material.emission);
    text += constant("MTOON_FACTORS", material.mtoon);
    text += constant("OUTLINE", material.outline.value_or(Outline{}));
    const Texture texture = material.texture.value_or(Texture{});
    text += constant("TEXTURED", material.texture.has_value());
    text += constant("TILING", texture.tiling);
    text += constant("UV_OFFSET", texture.offset);
    return text;
}

std::string fog_constants(const Fog& fog, Size picture) {
    std::string text = constant("FOG_MODEL", fog.model);
    text += constant("FOG_OFFSET", fog.offset);
    text += constant("FOG_STEPS", fog.steps);
    text += constant("FOG_STOPS_AT_DEPTH", fog.stop_at_depth);
    text += constant("FOG_SIZE", fog_buffer_size(fog, picture));
    text += constant("FOG_UPSAMPLING", fog.upsampling);
    text += constant("FOG_BLUR_RADIUS", fog.blur_radius);
    text += constant("FOG_BLUR_SIGMA", fog.blur_sigma);
    text += constant("FOG_EXTINCTION", fog.extinction);
    text += constant("FOG_INTENSITY", fog.intensity);
    text += constant("FOG_COLOR", fog.color);
    text += constant("FOG_SCATTERING", fog.scattering);
    text += constant("FOG_ABSORPTION", fog.absorption);
    text += constant("FOG_ANISOTROPY", fog.anisotropy);
    text += constant("FOG_RANGE", fog.range);
    return text;
}

}  // namespace

std::string scene_constants(const Scene& scene, int shadow_triangles) {
    std::string text = constant("SIZE", scene.size);
    text += constant("SHADOW_TRIANGLES", shadow_triangles);
    text += constant("ROWS_FROM_BOTTOM", scene.rows_from_bottom);
    text += constant("MULTISAMPLED", scene.samples > 1);
    text += constant("CANVAS", scene.format == Format::canvas);
    text += constant("DISPLAY", scene.display);
    text += constant("EXPOSURE", std::exp2(scene.exposure_stops));
    text += shadow_constants(scene.shadows);
    text += camera_constants(scene.camera);
    text += light_constants(scene.lights);
    text += probe_constants(scene.ambient);
    if (scene.fog) text += fog_constants(*scene.fog, scene.size);
    return text;
}

std::string object_constants(const Object& object, int first_triangle) {
    std::string text = constant("WORLD_FROM_OBJECT", object.world_from_object);
    text += constant("OBJECT_FROM_WORLD", inverse(object.world_from_object));
    text += constant("FIRST_TRIANGLE", first_triangle);
    text += material_constants(object.material);
    return text;
}

std::string tile_constants(int tile) { return constant("TILE", tile); }

std::string field_constants(const Field& field, const Transform& world_from_field, bool casts_shadows) {
    std::string text = constant("FIELD_FROM_WORLD", inverse(world_from_field));
    text += constant("FIELD_SCALE", world_from_field.scale());
    text += constant("FIELD_BOUND", field.bound);
    text += constant("FOLLOW_SCALE", field.follow_scale);
    text += constant("CAMERA_INSIDE", field.march.camera_inside);
    text += constant("FIELD_CASTS_SHADOWS", casts_shadows);
    text += constant("MARCH_STYLE", field.march.style);
    text += constant("LOOP", field.march.loop);
    text += constant("MIN_DISTANCE", field.march.min_distance);
    text += constant("MAX_DISTANCE", field.march.max_distance);
    text += constant("NORMAL_DELTA", field.march.normal_delta);
    text += constant("SHADOW_LOOP", field.march.shadow_loop);
    text += constant("SHADOW_MIN_DISTANCE", field.march.shadow_min_distance);
    text += constant("SHADOW_OFFSET", field.march.shadow_offset);
    return text;
}

std::string shadertoy_constants(const Scene& scene) {
    const Vec3 resolution{static_cast<float>(scene.size.width), static_cast<float>(scene.size.height), 1};
    return constant("iTime", scene.time) + constant("iResolution", resolution);
}

}  // namespace gpu
