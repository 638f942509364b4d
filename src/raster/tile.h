// The picture is cut into square tiles, anchored to the full frame, and each tile into packets.
#pragma once

#include <hwy/cache_control.h>

#include "math/geometry.h"
#include "math/rows.h"

namespace tehon {

inline constexpr int kTileSide = 32;
inline constexpr int kTileColumns = kTileSide / kBlockWidth;
inline constexpr int kTilePackets = kTileSide * kTileSide / kLanes;

using Pixels = Vector2<Int>;

/// Each lane's place in its packet.
TEHON_INLINE Pixels block_pixels() { return {Int::iota() & (kBlockWidth - 1), Int::iota() >> 2}; }

TEHON_INLINE Vec2 centers_of(const Pixels& pixels) {
    return {to_float(pixels.x) + 0.5f, to_float(pixels.y) + 0.5f};
}

struct Tile {
    int x, y;

    Rect rect() const { return {x, y, kTileSide, kTileSide}; }
    Vec2i corner_of(int packet) const {
        return {x + packet % kTileColumns * kBlockWidth, y + packet / kTileColumns * kBlockHeight};
    }
    Rect rect_of(int packet) const {
        return {corner_of(packet).x, corner_of(packet).y, kBlockWidth, kBlockHeight};
    }
    TEHON_INLINE Pixels pixels_of(int packet) const {
        return block_pixels() + Pixels{corner_of(packet).x, corner_of(packet).y};
    }
};

/// The tiles that touch a region.
class TileGrid {
public:
    explicit TileGrid(const Rect& region)
        : cells_{region.x / kTileSide, region.y / kTileSide,
                 (region.right() - 1) / kTileSide - region.x / kTileSide + 1,
                 (region.bottom() - 1) / kTileSide - region.y / kTileSide + 1} {}

    size_t size() const { return cells_.area(); }
    Tile operator[](size_t i) const {
        return {(cells_.x + int(i) % cells_.width) * kTileSide,
                (cells_.y + int(i) / cells_.width) * kTileSide};
    }
    size_t index_of(const Tile& tile) const {
        return size_t((tile.y / kTileSide - cells_.y) * cells_.width + tile.x / kTileSide - cells_.x);
    }

private:
    Rect cells_;
};

/// A register's width of a tile's pixels, from (x, y) onward in their row. x is a multiple of that width.
TEHON_INLINE Float row_of(const Float* packets, int x, int y) {
    const float* first =
        reinterpret_cast<const float*>(packets + y / kBlockHeight * kTileColumns + x / kBlockWidth) +
        y % kBlockHeight * kBlockWidth;
    RowPointers pieces;
    for (ptrdiff_t lane = 0; lane < kLanes; lane += kBlockWidth)
        pieces[size_t(lane)] = first + lane / kBlockWidth * kLanes;
    return detail::every_fourth_row(Float::Tag(), pieces.data(), 0);
}

/// Writes a tile's packets into a plane that holds the pixels of `region`.
inline void store_tile(const Float* packets, const Tile& tile, const Rect& region, float* plane) {
    const Rect kept = tile.rect().within(region);
    for (int y = kept.y; y < kept.bottom(); ++y) {
        float* to = plane + ptrdiff_t{y - region.y} * region.width + (kept.x - region.x);
        // A frame is far larger than the cache, and is not read again soon.
        if (kept.width == kTileSide && std::bit_cast<uintptr_t>(to) % sizeof(Float) == 0) {
            for (int x = 0; x < kTileSide; x += kLanes)
                hn::Stream(row_of(packets, x, y - tile.y).raw, Float::Tag(), to + x);
            continue;
        }
        std::array<float, kTileSide> row;
        for (int x = 0; x < kTileSide; x += kLanes) row_of(packets, x, y - tile.y).store(&row[size_t(x)]);
        std::copy_n(&row[size_t(kept.x - tile.x)], kept.width, to);
    }
}

/// Call after the last store_tile() of a task, before other threads may read what it wrote.
inline void finish_storing() { hwy::FlushStream(); }

/// The reverse of store_tile(). Pixels beyond the region are 0.
inline void load_tile(const float* plane, const Rect& region, const Tile& tile, Float* packets) {
    const Rect kept = tile.rect().within(region);
    if (kept != tile.rect()) std::fill_n(packets, kTilePackets, 0.f);
    for (int y = kept.y; y < kept.bottom(); ++y) {
        const int row = y - tile.y;
        auto* to = reinterpret_cast<float*>(packets + ptrdiff_t{row} / kBlockHeight * kTileColumns) +
                   ptrdiff_t{row} % kBlockHeight * kBlockWidth;
        const float* from = plane + ptrdiff_t{y - region.y} * region.width + (kept.x - region.x);
        if (kept.width == kTileSide) {
            for (ptrdiff_t i = 0; i < kTileColumns; ++i)
                std::memcpy(to + i * kLanes, from + i * kBlockWidth, kBlockWidth * sizeof(float));
            continue;
        }
        for (int x = kept.x - tile.x; x < kept.right() - tile.x; ++x)
            to[x / kBlockWidth * kLanes + x % kBlockWidth] = *from++;
    }
}

/// One packet of a plane. Pixels beyond the region repeat its edge.
inline Float load_block(const float* plane, const Rect& region, const Pixels& pixels) {
    return gather(plane, clamp(pixels.y - region.y, 0, region.height - 1) * region.width +
                             clamp(pixels.x - region.x, 0, region.width - 1));
}

}  // namespace tehon
