#include "renderer.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>

#include "scene_programs.hpp"

namespace gpu {
namespace {

template <typename T>
GLuint upload(GLenum binding, const std::vector<T>& items) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(binding, buffer);
    glBufferData(binding, items.size() * sizeof(T), items.data(), GL_STATIC_DRAW);
    return buffer;
}

Draw make_draw(GLuint program, const std::vector<std::uint32_t>& indices) {
    Draw draw{.program = program, .index_count = static_cast<GLsizei>(indices.size())};
    glGenVertexArrays(1, &draw.vertex_array);
    glBindVertexArray(draw.vertex_array);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices);
    return draw;
}

Draw screen_draw(GLuint program) { return make_draw(program, {0, 1, 2}); }

Draw mesh_draw(GLuint program, const Object& object) {
    Draw draw = make_draw(program, object.mesh.indices);
    if (object.world_from_object.determinant() < 0) draw.front_face = GL_CW;

    glBindVertexBuffer(0, upload(GL_ARRAY_BUFFER, object.mesh.vertices), 0, sizeof(Vertex));
    GLuint location = 0;
    for (const std::size_t offset : {offsetof(Vertex, position), offsetof(Vertex, normal)}) {
        glVertexAttribFormat(location, 3, GL_FLOAT, GL_FALSE, offset);
        glVertexAttribBinding(location, 0);
        glEnableVertexAttribArray(location++);
    }
    return draw;
}

void submit(const Draw& draw) {
    glUseProgram(draw.program);
    glBindVertexArray(draw.vertex_array);
    glFrontFace(draw.front_face);
    glDrawElements(GL_TRIANGLES, draw.index_count, GL_UNSIGNED_INT, nullptr);
}

int triangle_count(const Object& object) { return object.field ? 0 : object.mesh.indices.size() / 3; }

/// Fills the buffer of shadows.glsl and returns the number of triangles in it.
int upload_shadow_triangles(const Scene& scene) {
    std::vector<std::array<float, 4>> corners;
    for (const Object& object : scene.objects) {
        if (!scene.shadow_rays || object.field) continue;
        for (const std::uint32_t index : object.mesh.indices) {
            const Vec3 p = object.world_from_object.point(object.mesh.vertices[index].position);
            corners.push_back({p.x, p.y, p.z, 1});
        }
    }
    if (!corners.empty())
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, upload(GL_SHADER_STORAGE_BUFFER, corners));
    return corners.size() / 3;
}

}  // namespace

Renderer::Renderer(const Scene& scene, const std::optional<Bug>& bug)
    : background_(scene.background),
      needs_depth_(scene.fog || scene.objects.size() != 1 || !is_screen_field(scene.objects.front())) {
    const ScenePrograms programs(scene, bug, upload_shadow_triangles(scene));
    int first_triangle = 0;
    for (const Object& object : scene.objects) {
        if (!object.shadows_only) {
            const GLuint program = programs.for_object(object, first_triangle);
            objects_.push_back(is_screen_field(object) ? screen_draw(program) : mesh_draw(program, object));
        }
        first_triangle += triangle_count(object);
    }
    if (scene.fog) fog_ = screen_draw(programs.for_fog());
}

void Renderer::draw(const Target& target) const {
    needs_depth_ ? target.bind_with_depth() : target.bind_without_depth();
    glClearColor(background_.x, background_.y, background_.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDisable(GL_BLEND);
    for (const Draw& object : objects_) submit(object);

    if (fog_) {
        target.bind_without_depth();
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_SRC1_COLOR);
        submit(*fog_);
    }

    glFinish();
    if (const GLenum error = glGetError()) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
}

}  // namespace gpu
