#pragma once

#include "pipeline/tile_image.h"

namespace tehon {
/// A ball at each probe, lit by it alone; red where the probe is unusable.
class ProbeOverlay {
public:
    ProbeOverlay(const Scene& scene, const ProbeData& data, const Rect& region);

    void draw(TileImage& image, Float* depths) const;

private:
    void draw_ball(size_t probe, const Rect& box, TileImage& image, Float* depths) const;

    const Scene& scene_;
    const ProbeData& data_;
    TileGrid tiles_;
    std::vector<std::vector<std::pair<size_t, Rect>>> balls_;  ///< In each tile: the probe, and its pixels.
};
}  // namespace tehon
