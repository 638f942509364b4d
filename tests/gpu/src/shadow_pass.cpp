#include "shadow_pass.hpp"

#include "textures.hpp"

namespace gpu {
namespace {

constexpr float slope_bias = 2.5F, constant_bias = 1;

GLuint make_map(int resolution) {
    const GLuint map = make_texture({resolution, resolution}, GL_DEPTH_COMPONENT16);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return map;
}

}  // namespace

ShadowPass::ShadowPass(const Scene& scene, const ScenePrograms& programs)
    : tiles_across_(scene.shadows.cascades.size() > 1 ? 2 : 1),
      tile_size_(scene.shadows.resolution / tiles_across_),
      map_(make_map(scene.shadows.resolution)),
      framebuffer_(make_framebuffer({}, map_)) {
    for (int tile = 0; tile < tiles_across_ * tiles_across_; ++tile)
        tiles_.push_back({caster_frustum(scene.shadows, tile), {}});
    for (const Object& object : scene.objects) {
        Draw caster = mesh_draw(0, object);
        for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
            caster.program = programs.for_shadow_caster(object, tile);
            tiles_[tile].casters.push_back(caster);
        }
    }
}

void ShadowPass::draw() const {
    bind_texture(Unit::shadow_map, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    RenderState biased;
    biased.depth_offset = {slope_bias, constant_bias};
    set_state(biased);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int tile = 0; tile < tiles_across_ * tiles_across_; ++tile) {
        glViewport(tile % 2 * tile_size_, tile / 2 * tile_size_, tile_size_, tile_size_);
        for (const Draw& caster : tiles_[tile].casters) submit(caster, tiles_[tile].frustum);
    }
    bind_texture(Unit::shadow_map, map_);
}

}  // namespace gpu
