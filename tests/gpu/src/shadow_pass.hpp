#pragma once

#include <vector>

#include "draw.hpp"
#include "scene_programs.hpp"

namespace gpu {

/// The shadow map of the scene's one light: a single tile, or an atlas of four cascades.
class ShadowPass {
public:
    ShadowPass(const Scene& scene, const ScenePrograms& programs);

    /// Fills the map, and offers it as a texture.
    void draw() const;

private:
    struct Tile {
        Frustum frustum;
        std::vector<Draw> casters;
    };

    int tiles_across_, tile_size_;
    GLuint map_, framebuffer_;
    std::vector<Tile> tiles_;
};

}  // namespace gpu
