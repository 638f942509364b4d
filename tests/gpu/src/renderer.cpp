#include "renderer.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "probe_textures.hpp"
#include "scene_programs.hpp"
#include "textures.hpp"

namespace gpu {
namespace {

std::array<float, 4> clear_color(const Scene& scene) {
    if (scene.transparent) return {};
    const auto stored = [&](float c) {
        return scene.format == Format::canvas ? srgb_from_linear(c) / 255.0F : c;
    };
    return {stored(scene.background.x), stored(scene.background.y), stored(scene.background.z), 1};
}

/// A lone field that fills the screen has nothing to hide or be hidden by.
bool needs_depth(const Scene& scene) {
    return scene.fog || scene.samples > 1 || scene.objects.size() != 1 ||
           !is_screen_field(scene.objects.front()) || scene.objects.front().material.state != RenderState{};
}

/// A prepass holds the objects up to the first for which this is false, and so leaves the picture as it is.
bool suits_prepass(const Object& object) {
    const Material& material = object.material;
    return !object.field && !material.alpha_cutoff && material.state == RenderState{} &&
           (!material.outline || material.outline->state == RenderState{});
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
    : clear_color_(clear_color(scene)), needs_depth_(needs_depth(scene)) {
    const ScenePrograms programs(scene, bug, upload_shadow_triangles(scene));
    if (scene.ambient.volume) upload_probes(scene.ambient.volume->file, tuning.byte_probes);
    const Frustum view = view_frustum(scene.camera, scene.size);
    bool in_prepass = tuning.depth_prepass;
    int first_triangle = 0;
    for (const Object& object : scene.objects) {
        in_prepass = in_prepass && suits_prepass(object);
        if (!object.shadows_only) add_object(object, programs, first_triangle, view, in_prepass);
        first_triangle += triangle_count(object);
    }
    if (scene.shadows.method == ShadowMethod::map) shadows_.emplace(scene, programs);
    if (scene.fog) fog_.emplace(*scene.fog, scene.size, programs);
}

void Renderer::add_object(const Object& object, const ScenePrograms& programs, int first_triangle,
                          const Frustum& view, bool in_prepass) {
    const GLuint program = programs.for_object(object, first_triangle);
    Surface surface{is_screen_field(object) ? screen_draw(program) : mesh_draw(program, object),
                    object.material.state, object.field ? Frustum{} : view};
    if (in_prepass) {
        Surface& depth = prepass_.emplace_back(surface);
        depth.draw.program = programs.for_depth(object);
        depth.state.color_mask = {};
        // Mesa 22 rounds a depth differently in two programs, although the position is invariant.
        depth.state.depth_offset = {0, 8};
    }
    surfaces_.push_back(surface);
    if (const auto& outline = object.material.outline) {
        Surface hull{surface.draw, outline->state, {}};
        hull.draw.program = programs.for_outline(object, first_triangle);
        hull.draw.cull = Cull::front;
        surfaces_.push_back(hull);
    }
}

void Renderer::draw(const Target& target) const {
    if (shadows_) shadows_->draw();

    needs_depth_ ? target.bind_with_depth() : target.bind_without_depth();
    set_state({});
    const auto [red, green, blue, alpha] = clear_color_;
    glClearColor(red, green, blue, alpha);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (const auto* pass : {&prepass_, &surfaces_}) {
        for (const Surface& surface : *pass) {
            set_state(surface.state);
            submit(surface.draw, surface.frustum);
        }
    }
    target.resolve();
    if (fog_) fog_->draw(target);

    glFinish();
    if (const GLenum error = glGetError()) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
}

}  // namespace gpu
