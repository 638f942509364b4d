#pragma once

#include <vector>

#include "culling.hpp"
#include "gl.hpp"
#include "scene.hpp"

namespace gpu {

/// The indices of one object.
struct Part {
    std::uint32_t first = 0, end = 0;
    Box bounds;  ///< in world space
};

/// One draw call, with a program made for it.
struct Draw {
    GLuint program = 0;
    GLuint vertex_array = 0;
    std::vector<Part> parts;
    GLenum front_face = GL_CCW;
    Cull cull = Cull::back;
    GLuint texture = 0;
};

template <typename T>
GLuint upload(GLenum binding, const std::vector<T>& items) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(binding, buffer);
    glBufferData(binding, items.size() * sizeof(T), items.data(), GL_STATIC_DRAW);
    return buffer;
}

Draw screen_draw(GLuint program);
Draw mesh_draw(GLuint program, const Object& object);

/// Draws the parts that may touch the frustum, with whatever depth test and blending are set.
void submit(const Draw& draw, const Frustum& frustum = {});

}  // namespace gpu
