// A frame's triangles, set up and sorted into tiles.
#pragma once

#include <span>

#include "base/buffer.h"
#include "raster/coverage.h"

namespace tehon {

/// What a rasteriser hands to a fragment shader.
struct Interpolants {
    Int draw;
    Int triangle;
    Mask front;
    Vec2 weights;       ///< Of the second and third corner, perspective-correct.
    Gradient gradient;  ///< Of the weights, across the pixel's 2x2 quad.
};

class Rasterizer {
public:
    Rasterizer(std::span<const Draw> draws, const Viewport& viewport);

    const Viewport& viewport() const { return viewport_; }
    const ScreenTriangle& triangle(int index) const { return triangles_[size_t(index)]; }

    /// The triangles that may touch a tile, in draw order.
    std::span<const int32_t> triangles_in(const Tile& tile) const {
        const size_t i = tiles_.index_of(tile);
        return {binned_.data() + bin_starts_[i], binned_.data() + bin_starts_[i + 1]};
    }

    /// At pixel centres, from the snapped vertices; beyond its edges a triangle is extrapolated, as for a
    /// GPU's helper lanes. Every lane's `index` must be valid.
    Interpolants interpolate(Int index, const Pixels& pixels, bool with_gradient) const;

private:
    Viewport viewport_;
    TileGrid tiles_;
    Buffer<ScreenTriangle> triangles_;
    std::vector<Piece> pieces_{1};
    std::vector<size_t> bin_starts_;
    Buffer<int32_t> binned_;
};

}  // namespace tehon
