#include "draw.hpp"

#include <cstddef>
#include <utility>

#include "textures.hpp"

namespace gpu {
namespace {

Draw make_draw(GLuint program, const std::vector<std::uint32_t>& indices) {
    Draw draw{.program = program, .index_count = static_cast<GLsizei>(indices.size())};
    glGenVertexArrays(1, &draw.vertex_array);
    glBindVertexArray(draw.vertex_array);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices);
    return draw;
}

}  // namespace

Draw screen_draw(GLuint program) { return make_draw(program, {0, 1, 2}); }

Draw mesh_draw(GLuint program, const Object& object) {
    Draw draw = make_draw(program, object.mesh.indices);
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

void submit(const Draw& draw) {
    glUseProgram(draw.program);
    glBindVertexArray(draw.vertex_array);
    bind_texture(Unit::base_color, draw.texture);
    glFrontFace(draw.front_face);
    draw.cull == Cull::off ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
    glCullFace(draw.cull == Cull::front ? GL_FRONT : GL_BACK);
    glDrawElements(GL_TRIANGLES, draw.index_count, GL_UNSIGNED_INT, nullptr);
}

}  // namespace gpu
