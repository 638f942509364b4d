#pragma once

#include "base/per_thread.h"
#include "pipeline/fog_finder.h"
#include "pipeline/frame_buffers.h"
#include "raster/tile.h"

namespace tehon {
/// Whether the fog goes to a buffer of its own, to be blurred and enlarged once every tile is done.
inline bool buffers_fog(const Scene& scene) {
    return scene.fog && scene.fog->has_own_buffer() && !scene.render.is_exact(Term::kFog);
}

class FogPass {
public:
    FogPass(const Stage& stage, FrameBuffers& frame) : stage_(stage), scene_(stage.scene), frame_(frame) {}

    /// Lays the fog over a tile that has been drawn, or else fills the tile's share of the fog buffer.
    void march(const Tile& tile);
    /// With a buffer, the steps are those of the texel that the pixel lies in.
    void log_inspected_pixel();

private:
    /// `texels` are those of a buffer that is `rows` high, and `center` is in the picture's pixels.
    FogColor march_rays(const Pixels& texels, Mask lanes, int rows, Vec2 center, Float view_depth,
                        TermLog* log);
    FogColor march_pixels(const Pixels& pixels, TermLog* log = nullptr);
    FogColor march_texels(const Pixels& texels, Mask lanes, Float& view_depth, TermLog* log = nullptr);

    const Stage& stage_;
    const Scene& scene_;
    FrameBuffers& frame_;
    PerThread<FogFinder> finders_;
};

/// Blurs and enlarges the frame's fog buffer, and lays it over the picture.
void lay_fog_buffer(const Scene& scene, FrameBuffers& frame);
}  // namespace tehon
