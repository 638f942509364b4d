#include "renderer.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "probe_textures.hpp"
#include "scene_programs.hpp"
#include "textures.hpp"

namespace gpu {
namespace {

void set_blending(const std::optional<Blend>& blend) {
    // In the order of BlendFactor.
    constexpr std::array<GLenum, 7> factors{
        GL_ZERO,     GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
        GL_DST_COLOR};
    glDepthMask(!blend || blend->writes_depth);
    blend ? glEnable(GL_BLEND) : glDisable(GL_BLEND);
    if (blend)
        glBlendFunc(factors.at(static_cast<int>(blend->source)),
                    factors.at(static_cast<int>(blend->destination)));
}

int triangle_count(const Object& object) { return object.field ? 0 : object.mesh.indices.size() / 3; }

/// Fills the buffer of shadows.glsl and returns the number of triangles in it.
int upload_shadow_triangles(const Scene& scene) {
    std::vector<std::array<float, 4>> corners;
    for (const Object& object : scene.objects) {
        if (!has_shadow_rays(scene) || object.field) continue;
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

Renderer::Renderer(const Scene& scene, const std::optional<Bug>& bug, Tuning tuning)
    : background_(scene.background),
      needs_depth_(scene.fog || scene.samples > 1 || scene.objects.size() != 1 ||
                   !is_screen_field(scene.objects.front())) {
    const ScenePrograms programs(scene, bug, upload_shadow_triangles(scene));
    if (scene.ambient.volume) upload_probes(scene.ambient.volume->file, tuning.byte_probes);
    const Frustum view = view_frustum(scene.camera, scene.size);
    int first_triangle = 0;
    for (const Object& object : scene.objects) {
        if (!object.shadows_only) {
            const GLuint program = programs.for_object(object, first_triangle);
            const Draw draw = is_screen_field(object) ? screen_draw(program) : mesh_draw(program, object);
            surfaces_.push_back({draw, object.material.blend, object.field ? Frustum{} : view});
            if (tuning.depth_prepass && !object.field && !object.material.blend) {
                surfaces_.back().in_prepass = true;
                prepass_.push_back(surfaces_.back());
                prepass_.back().draw.program = programs.for_depth(object);
            }
            if (object.material.outline) {
                Surface hull{draw, object.material.blend, {}};
                hull.draw.program = programs.for_outline(object, first_triangle);
                hull.draw.cull = Cull::front;
                surfaces_.push_back(hull);
            }
        }
        first_triangle += triangle_count(object);
    }
    if (scene.shadows.method == ShadowMethod::map) shadows_.emplace(scene, programs);
    if (scene.fog) fog_.emplace(*scene.fog, scene.size, programs);
}

void Renderer::draw(const Target& target) const {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    set_blending(std::nullopt);
    if (shadows_) shadows_->draw();

    needs_depth_ ? target.bind_with_depth() : target.bind_without_depth();
    glClearColor(background_.x, background_.y, background_.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (const Surface& surface : prepass_) submit(surface.draw, surface.frustum);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (const Surface& surface : surfaces_) {
        set_blending(surface.blend);
        if (surface.in_prepass) glDepthMask(GL_FALSE);
        submit(surface.draw, surface.frustum);
    }
    target.resolve();
    if (fog_) fog_->draw(target);

    glFinish();
    if (const GLenum error = glGetError()) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
}

}  // namespace gpu
