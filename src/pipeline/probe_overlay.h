#pragma once

#include "pipeline/frame_buffers.h"
#include "pipeline/stage.h"
#include "raster/tile.h"

namespace tehon {
/// A ball at each probe, lit by it alone; red where the probe is unusable.
class ProbeOverlay {
public:
    ProbeOverlay(const Stage& stage, FrameBuffers& frame);

    void draw(const Tile& tile) const;

private:
    void draw_ball(size_t probe, const Rect& box) const;

    const Stage& stage_;
    FrameBuffers& frame_;
    TileGrid tiles_;
    std::vector<std::vector<std::pair<size_t, Rect>>> balls_;  ///< In each tile: the probe, and its pixels.
};
}  // namespace tehon
