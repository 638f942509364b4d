#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bugs.hpp"
#include "gl.hpp"
#include "scene.hpp"

namespace gpu {

/// Chooses the shaders of each draw, and links them with the scene's constants and its field.
class ScenePrograms {
public:
    ScenePrograms(const Scene& scene, std::optional<Bug> bug, int shadow_triangles);

    GLuint for_object(const Object& object, int first_triangle) const;
    GLuint for_outline(const Object& object, int first_triangle) const;
    GLuint for_shadow_caster(const Object& object, int tile) const;
    GLuint for_depth(const Object& object) const;

    /// A pass over every pixel, such as one of the fog's.
    GLuint for_screen(std::string_view fragment) const;

private:
    /// `marched` is the object whose field the program can march, or null.
    GLuint link(std::string_view vertex, std::string_view fragment, const std::string& draw_constants,
                const Object* marched) const;

    const Scene& scene_;
    std::optional<Bug> bug_;
    std::string constants_;
};

}  // namespace gpu
