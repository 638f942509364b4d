#include "load/shapes.h"
#include "load/user_code.h"
#include "sdf/root.h"

namespace tehon {
namespace {

constexpr int kMaxLoop = 1'000'000;

enum class Space { kObject, kWorld };

}  // namespace

template <>
inline constexpr auto kNames<Space> = std::array{"object", "world"};

namespace {

MarchSettings read_march(Table& table, MarchSettings m) {
    m.style = table.choice<MarchStyle>("style", m.style);
    m.variant = table.choice<Variant>("variant", m.variant);
    if (m.style == MarchStyle::kShadertoy) {
        m.view = m.shadow = {128, 0.001f};
        m.normal_delta = 0.0005f;
    }
    m.view = {table.integer("loop", m.view.loop, 1, kMaxLoop),
              table.real("min_distance", m.view.min_distance, kPositive)};
    m.shadow = {table.integer("shadow_loop", m.shadow.loop, 0, kMaxLoop),
                table.real("shadow_min_distance", m.shadow.min_distance, kPositive)};
    m.multiplier = table.real("multiplier", m.multiplier, kPositive);
    m.normal_delta = table.real("normal_delta", m.normal_delta, kPositive);
    m.shadow_offset =
        table.real("shadow_offset", 2 * (m.view.min_distance + m.shadow.min_distance), kNotNegative);
    m.shadow_extra_bias = table.real("shadow_extra_bias", m.shadow_extra_bias);
    m.exhausted_is_hit = table.boolean("exhausted_is_hit", m.exhausted_is_hit);
    m.camera_inside = table.boolean("camera_inside", m.camera_inside);
    m.writes_marched_depth = table.boolean("marched_depth", m.writes_marched_depth);
    m.stops_at_depth = table.boolean("stops_at_depth", m.stops_at_depth);
    return m;
}

RootSettings read_truth(Table& table, const Field& field, const Vec3f& camera) {
    const auto or_found = [&](const char* key) {
        return table.has(key) ? table.real(key, {}, kPositive) : 0;
    };
    const RootSettings root = complete_root_settings(
        field,
        {table.has("bounds") ? table.table("bounds").box() : Box{}, or_found("lipschitz"),
         or_found("max_step"), or_found("tolerance"), table.real("level", 0)},
        camera);
    for (const auto& [key, value] :
         {std::pair{"lipschitz", root.lipschitz}, {"max_step", root.max_step}, {"tolerance", root.tolerance}})
        table.real(key, value);
    return root;
}

}  // namespace

void read_field(SceneReader& reader, Table& object, Part& part, Material& material) {
    const FileReference file = object.file("sdf");
    const Language language = language_of(file);
    const std::optional<Path> path = reader.inputs.find(file);
    Field::Placement placement{part.world_from_object, object.choice<Bound>("bound", Bound::kCube)};
    placement.world_space = object.choice<Space>("space", Space::kObject) == Space::kWorld;
    placement.follows_scale = object.boolean("follow_scale", false);
    auto field = std::make_shared<Field>(placement, read_march(object.table("march"), {}));
    // From inside, only the proxy's far faces can be seen.
    material.cull = object.choice<Cull>("cull", field->march.camera_inside ? Cull::kOff : Cull::kBack);
    part.field = field;
    if (placement.bound != Bound::kScreen) {
        const Shape shape = placement.bound == Bound::kSphere ? Shape::kSphere : Shape::kCube;
        part.mesh = reader.inputs.cached<Mesh>(
            fmt::format("proxy {} {}", int(shape), int(reader.scene.convention)),
            [&] { return std::make_shared<Mesh>(make_shape(shape, reader.axes())); });
    }

    reader.deferred.emplace_back([&reader, &object, field, language, path] {
        field->march.max_distance =
            object.table("march").real("max_distance", reader.scene.camera.far, {0, 1e13, true});
        Properties properties = read_properties(reader, object.table("properties"));
        if (!path) return object.table("truth").pass_over();
        properties.merge(field->placement_properties());
        const ShaderSource source = shader_source(reader.inputs, language, *path, reader.inputs.text(*path));
        field->distance = load_kernel(reader, source, distance_harness(language, field->march.variant),
                                      properties, object.table("properties"));
        field->root = read_truth(object.table("truth"), *field, reader.scene.camera.position);
    });
}

}  // namespace tehon
