#include "draw.hpp"

#include <cstddef>
#include <utility>

#include "textures.hpp"

namespace gpu {
namespace {

Draw make_draw(GLuint program, const std::vector<std::uint32_t>& indices, std::vector<Part> parts) {
    Draw draw{.program = program, .parts = std::move(parts)};
    glGenVertexArrays(1, &draw.vertex_array);
    glBindVertexArray(draw.vertex_array);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices);
    return draw;
}

std::vector<Part> parts_of(const Object& object) {
    std::vector<std::uint32_t> ends = object.seams;
    ends.push_back(object.mesh.indices.size());
    std::vector<Part> parts;
    for (const std::uint32_t end : ends) {
        Part part{parts.empty() ? 0 : parts.back().end, end, {}};
        for (std::uint32_t i = part.first; i < end; ++i)
            part.bounds.add(
                object.world_from_object.point(object.mesh.vertices[object.mesh.indices[i]].position));
        parts.push_back(part);
    }
    return parts;
}

}  // namespace

Draw screen_draw(GLuint program) { return make_draw(program, {0, 1, 2}, {{0, 3, {}}}); }

Draw mesh_draw(GLuint program, const Object& object) {
    Draw draw = make_draw(program, object.mesh.indices, parts_of(object));
    if (object.world_from_object.determinant() < 0) draw.front_face = GL_CW;
    draw.cull = object.material.cull;
    if (object.material.texture) draw.texture = make_texture(object.material.texture->image);

    glBindVertexBuffer(0, upload(GL_ARRAY_BUFFER, object.mesh.vertices), 0, sizeof(Vertex));
    GLuint location = 0;
    for (const auto& [floats, offset] : {std::pair{3, offsetof(Vertex, position)},
                                         {3, offsetof(Vertex, normal)},
                                         {2, offsetof(Vertex, uv)}}) {
        glVertexAttribFormat(location, floats, GL_FLOAT, GL_FALSE, offset);
        glVertexAttribBinding(location, 0);
        glEnableVertexAttribArray(location++);
    }
    return draw;
}

void submit(const Draw& draw, const Frustum& frustum) {
    // Neighbours that are both seen make one range.
    std::vector<const void*> starts;
    std::vector<GLsizei> counts;
    std::uint32_t end = 0;
    for (const Part& part : draw.parts) {
        if (!may_touch(frustum, part.bounds)) continue;
        if (counts.empty() || part.first != end) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes a buffer's offsets as pointers
            starts.push_back(reinterpret_cast<const void*>(part.first * sizeof(std::uint32_t)));
            counts.push_back(0);
        }
        counts.back() += part.end - part.first;
        end = part.end;
    }
    if (counts.empty()) return;

    glUseProgram(draw.program);
    glBindVertexArray(draw.vertex_array);
    bind_texture(Unit::base_color, draw.texture);
    glFrontFace(draw.front_face);
    draw.cull == Cull::off ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
    glCullFace(draw.cull == Cull::front ? GL_FRONT : GL_BACK);
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, starts.data(), counts.size());
}

}  // namespace gpu
