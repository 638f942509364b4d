// A view's triangles, sorted into tiles.
#pragma once

#include "raster/triangle_setup.h"

namespace tehon {

/// The triangles that may touch a tile, in draw order.
using Bin = std::span<const ScreenTriangle* const>;

class TileBins {
public:
    TileBins() = default;
    /// The lists are in draw order.
    TileBins(size_t tiles, std::span<const std::span<const Touch>> lists);

    Bin operator[](size_t tile) const {
        return {sorted_.data() + starts_[tile], sorted_.data() + starts_[tile + 1]};
    }

private:
    std::vector<size_t> starts_;
    Buffer<const ScreenTriangle*> sorted_;
};

}  // namespace tehon
