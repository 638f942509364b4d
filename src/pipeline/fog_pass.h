// The full-screen fog pass.
#pragma once

#include "pipeline/tile_image.h"
#include "providers/fog_provider.h"

namespace tehon {
/// Whether the fog goes to a buffer of its own, to be blurred and enlarged once every tile is done.
inline bool buffers_fog(const Scene& scene) {
    return scene.fog && scene.fog->has_own_buffer() && !scene.render.is_exact(Term::kFog);
}

/// Lays fog over a tile's colour, and over those of its other channels that fog touches.
class FogCompositor {
public:
    FogCompositor(const RenderSettings& settings, const Image& image);

    /// `found` is what the pass wrote to its buffer, and `fog` what that comes to.
    void lay_over(TileImage& image, int packet, const FogColor& found, const FogColor& fog) const;

private:
    const RenderSettings& settings_;
    /// The first channel of each, if the picture has it.
    std::optional<int> direct_, indirect_, buffer_, light_, transmittance_;
};

class FogPass {
public:
    FogPass(const Scene& scene, const FogProvider& fog, FrameBuffers& frame)
        : scene_(scene), fog_(fog), frame_(frame), compositor_(scene.render, frame.image) {}

    /// Lays the fog over a tile that has been drawn, or else fills the tile's share of the fog buffer.
    void march(TileImage& image, const Float* depths) const;

private:
    /// `texels` are those of a buffer that is `rows` high, and `center` is in the picture's pixels.
    FogColor march_rays(const Pixels& texels, Mask lanes, int rows, Vec2 center, Float view_depth,
                        TermLog* log) const;
    FogColor march_pixels(const Pixels& pixels, Float depth, TermLog* log) const;
    FogColor march_texels(const Pixels& texels, Mask lanes, Float depth, TermLog* log) const;
    void fill_buffer(const Tile& tile, const Float* depths) const;
    void log_inspected_pixel(const Tile& tile, const Float* depths) const;

    const Scene& scene_;
    const FogProvider& fog_;
    FrameBuffers& frame_;
    const FogCompositor compositor_;
};

/// Blurs and enlarges the frame's fog buffer, and lays it over the picture.
void lay_fog_buffer(const Scene& scene, FrameBuffers& frame);
}  // namespace tehon
