// Which samples of a tile a triangle covers, by exact integer edge functions.
#pragma once

#include "raster/setup.h"
#include "raster/tile.h"

namespace tehon {

/// Not negative where a sample is on the triangle's side of an edge. It goes in whole pixels from one
/// sample of one pixel, which loses nothing, as samples are a whole pixel apart.
struct Edge {
    int32_t start, per_column, per_row;

    /// `sample` is in subpixels.
    TEHON_INLINE Edge(const ScreenTriangle& triangle, int edge, bool clockwise, Vec2i sample,
                      bool bottom_origin) {
        const Vec2i from = triangle.corners[edge];
        const Vec2i along = (triangle.corners[(edge + 1) % 3] - from) * (clockwise ? 1 : -1);
        per_column = -along.y;
        per_row = along.x;
        // The top-left rule gives a sample exactly on an edge to one of its two triangles.
        const bool owns_ties = per_column > 0 || (per_column == 0 && (per_row > 0) != bottom_origin);
        const int64_t exact = int64_t{per_column} * (sample.x - from.x) +
                              int64_t{per_row} * (sample.y - from.y) - (owns_ties ? 0 : 1);
        start = int32_t(clamp<int64_t>(exact >> 8, -(1 << 30), 1 << 30));
    }
};

/// Depth over the screen, which is linear.
struct DepthPlane {
    float start, per_column, per_row;

    TEHON_INLINE DepthPlane(const ScreenTriangle& t, int64_t doubled_area, Vec2i sample) {
        const Vec2i a = t.corners[1] - t.corners[0], b = t.corners[2] - t.corners[0];
        const double inverse_area = 1 / double(doubled_area);
        const double rise_a = (double{t.depth.y} - t.depth.x) * inverse_area,
                     rise_b = (double{t.depth.z} - t.depth.x) * inverse_area;
        const double dx = rise_a * b.y - rise_b * a.y, dy = rise_b * a.x - rise_a * b.x;
        start = float(t.depth.x + dx * (sample.x - t.corners[0].x) + dy * (sample.y - t.corners[0].y));
        per_column = float(dx * kSubpixels);
        per_row = float(dy * kSubpixels);
    }
};

/// Calls `visit(packet, covered, depth)` for each packet of the tile that the triangle's bounds touch.
/// `offset` is the sample's from the pixel's centre, in subpixels.
template <class Visit>
TEHON_INLINE void cover(const ScreenTriangle& triangle, const Tile& tile, const Viewport& viewport,
                        Vec2i offset, Visit&& visit) {
    const Rect box = triangle.pixel_bounds(viewport.reach).within(tile.rect());
    if (box.empty()) return;
    const Vec2i sample = Vec2i{box.x, box.y} * kSubpixels + Vec2i{kSubpixels / 2, kSubpixels / 2} + offset;
    const int64_t area = triangle.doubled_area();
    const DepthPlane depth(triangle, area, sample);
    const auto edge = [&](int i) { return Edge(triangle, i, area > 0, sample, viewport.bottom_origin); };
    const std::array<Edge, 3> edges = {edge(0), edge(1), edge(2)};

    const Vec2i first{(box.x - tile.x) / kBlockWidth, (box.y - tile.y) / kBlockHeight};
    const Vec2i last{(box.right() - 1 - tile.x) / kBlockWidth, (box.bottom() - 1 - tile.y) / kBlockHeight};
    const Pixels from_box = tile.pixels_of(first.y * kTileColumns + first.x) - Pixels{box.x, box.y};
    std::array<Int, 3> row_start;
    for (int i = 0; i < 3; ++i)
        row_start[i] = from_box.x * edges[i].per_column + from_box.y * edges[i].per_row + edges[i].start;
    Float y = to_float(from_box.y);
    for (int row = first.y; row <= last.y; ++row, y += kBlockHeight) {
        std::array<Int, 3> value = row_start;
        const Float row_depth = fma(y, depth.per_row, depth.start);
        Float x = to_float(from_box.x);
        for (int column = first.x; column <= last.x; ++column, x += kBlockWidth) {
            visit(row * kTileColumns + column, (value[0] | value[1] | value[2]) > -1,
                  fma(x, depth.per_column, row_depth));
            for (int i = 0; i < 3; ++i) value[i] += edges[i].per_column * kBlockWidth;
        }
        for (int i = 0; i < 3; ++i) row_start[i] += edges[i].per_row * kBlockHeight;
    }
}

}  // namespace tehon
