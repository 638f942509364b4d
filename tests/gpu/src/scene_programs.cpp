#include "scene_programs.hpp"

#include <algorithm>
#include <utility>

#include "constants.hpp"
#include "error.hpp"
#include "program.hpp"

namespace gpu {
namespace {

/// The object whose field stops shadow rays, or null.
const Object* shadowing_field(const Scene& scene) {
    const auto found = std::ranges::find_if(scene.objects, is_field);
    return has_shadow_rays(scene) && found != scene.objects.end() ? &*found : nullptr;
}

void refuse_unread_properties(GLuint program, const Field& field) {
    for (const auto& [name, values] : field.properties) {
        if (!reads_uniform(program, name))
            throw InputError("{}: map() reads no uniform for the property {}", field.file, name);
    }
}

}  // namespace

ScenePrograms::ScenePrograms(const Scene& scene, std::optional<Bug> bug, int shadow_triangles)
    : scene_(scene), bug_(std::move(bug)), constants_(scene_constants(scene, shadow_triangles)) {}

GLuint ScenePrograms::for_object(const Object& object, int first_triangle) const {
    const std::string constants = object_constants(object, first_triangle);
    if (!is_field(object))
        return link("mesh.vert.glsl", "mesh.frag.glsl", constants, shadowing_field(scene_));

    const GLuint program = is_screen_field(object)
                               ? link("screen.vert.glsl", "screen_field.frag.glsl", constants, &object)
                               : link("mesh.vert.glsl", "cube_field.frag.glsl", constants, &object);
    refuse_unread_properties(program, *object.field);
    return program;
}

GLuint ScenePrograms::for_outline(const Object& object, int first_triangle) const {
    return link("outline.vert.glsl", "outline.frag.glsl", object_constants(object, first_triangle),
                shadowing_field(scene_));
}

GLuint ScenePrograms::for_shadow_caster(const Object& object, int tile) const {
    return link("shadow_caster.vert.glsl", "depth.frag.glsl",
                object_constants(object, 0) + tile_constants(tile), nullptr);
}

GLuint ScenePrograms::for_depth(const Object& object) const {
    return link("mesh.vert.glsl", "depth.frag.glsl", object_constants(object, 0), nullptr);
}

GLuint ScenePrograms::for_screen(std::string_view fragment) const {
    return link("screen.vert.glsl", fragment, "", shadowing_field(scene_));
}

GLuint ScenePrograms::link(std::string_view vertex, std::string_view fragment,
                           const std::string& draw_constants, const Object* marched) const {
    const Field field = marched ? *marched->field : Field{};
    const Transform world_from_field = marched ? marched->world_from_object : Transform{};
    const bool casts_shadows = marched && has_shadow_rays(scene_);
    const std::string constants =
        constants_ + draw_constants + field_constants(field, world_from_field, casts_shadows);

    const GLuint program =
        link_program(built_in_shader(vertex, constants, bug_), built_in_shader(fragment, constants, bug_),
                     field_shader(field.file, field.source, shadertoy_constants(scene_)));
    for (const auto& [name, values] : field.properties) set_uniform(program, name, values);
    return program;
}

}  // namespace gpu
