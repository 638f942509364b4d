// Which samples of a tile a triangle covers, by exact integer edge functions.
#pragma once

#include "raster/tile_bins.h"

namespace tehon {

inline constexpr int kMaxMsaa = 8;

/// A packet of triangles, set up for one tile. Edge functions and depths count whole pixels from the first
/// that a triangle's bounds touch there, which loses nothing, as a pixel's samples are a pixel from the
/// next's.
struct TileTriangles {
    TileTriangles(Bin triangles, const Tile& tile, const Viewport& viewport);

    struct Edge {
        Int per_column, per_row;
        /// By sample. It is on the triangle's side where the function is above this.
        std::array<Int, kMaxMsaa> limit;
    };
    std::array<Edge, 3> edges;
    Float depth_per_column, depth_per_row;
    std::array<Float, kMaxMsaa> depth;

    /// The packets that the bounds touch, and where the first of them starts.
    Int first_packet, columns, rows;
    Pixels start;
};

/// Calls `visit(triangle, packet, sample, covered, depth)` for each packet that each triangle's bounds touch.
/// Triangles are counted through the bin, of which only `begin` to `end` are drawn.
template <int kSamples, class Visit>
TEHON_INLINE void cover(Bin bin, size_t begin, size_t end, const Tile& tile, const Viewport& viewport,
                        const Visit& visit) {
    for (size_t first = begin; first < end; first += kLanes) {
        const int count = int(min<size_t>(kLanes, end - first));
        const TileTriangles t(bin.subspan(first, size_t(count)), tile, viewport);
        for (int lane = 0; lane < count; ++lane) {
            const Pixels start = block_pixels() + Pixels{t.start.x[lane], t.start.y[lane]};
            std::array<Int, 3> row_start, across, down;
            for (size_t e = 0; e < 3; ++e) {
                const Int per_column = t.edges[e].per_column[lane], per_row = t.edges[e].per_row[lane];
                row_start[e] = start.x * per_column + start.y * per_row;
                across[e] = per_column * kBlockWidth;
                down[e] = per_row * kBlockHeight;
            }
            const Float per_column = t.depth_per_column[lane], per_row = t.depth_per_row[lane];
            const int columns = t.columns[lane];
            int packet = t.first_packet[lane];
            Float y = to_float(start.y);
            for (int row = t.rows[lane]; row > 0; --row, y += kBlockHeight, packet += kTileColumns) {
                std::array<Int, 3> value = row_start;
                Float x = to_float(start.x);
                for (int column = 0; column < columns; ++column, x += kBlockWidth) {
                    for (int sample = 0; sample < kSamples; ++sample) {
                        const auto inside = [&](size_t e) {
                            return value[e] > t.edges[e].limit[sample][lane];
                        };
                        visit(int(first) + lane, packet + column, sample, inside(0) & inside(1) & inside(2),
                              fma(x, per_column, fma(y, per_row, t.depth[sample][lane])));
                    }
                    for (size_t e = 0; e < 3; ++e) value[e] += across[e];
                }
                for (size_t e = 0; e < 3; ++e) row_start[e] += down[e];
            }
        }
    }
}

}  // namespace tehon
