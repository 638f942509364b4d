// The picture is cut into square tiles, anchored to the full frame, and each tile into packets.
#pragma once

#include <hwy/cache_control.h>

#include <span>

#include "math/geometry.h"
#include "math/rows.h"

namespace tehon {

inline constexpr int kTileSide = 32;
inline constexpr int kTileColumns = kTileSide / kBlockWidth;
inline constexpr int kTilePackets = kTileSide * kTileSide / kLanes;

/// From one plane of a tile's packets to the next. Without the gap they would all share the cache's sets.
inline constexpr int kPlaneStride = kTilePackets + 4;

/// Up to this many tiles side by side are stored together. Memory takes such rows three times as fast as one
/// tile's.
inline constexpr size_t kStripTiles = 4;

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
        return {x + int(unsigned(packet) % kTileColumns) * kBlockWidth,
                y + int(unsigned(packet) / kTileColumns) * kBlockHeight};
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

template <class T>
TEHON_INLINE void fill_tile(Lanes<T>* packets, std::type_identity_t<Lanes<T>> value) {
    // Hides the value, or the loop would become a memset, which takes three times as long at this size.
    asm("" : "+v"(value.raw.raw));
#pragma GCC unroll 4
    for (int packet = 0; packet < kTilePackets; ++packet) packets[packet] = value;
}

/// A register's width of a tile's pixels, from (x, y) onward in their row. x is a multiple of that width.
TEHON_INLINE Float row_of(const Float* packets, size_t x, size_t y) {
    const float* first =
        reinterpret_cast<const float*>(packets + y / kBlockHeight * kTileColumns + x / kBlockWidth) +
        y % kBlockHeight * kBlockWidth;
    RowPointers pieces;
    for (ptrdiff_t lane = 0; lane < kLanes; lane += kBlockWidth)
        pieces[size_t(lane)] = first + lane / kBlockWidth * kLanes;
    return detail::every_fourth_row(Float::Tag(), pieces.data(), 0);
}

/// Writes tiles that stand side by side into a plane that holds the pixels of `region`. Each one's packets
/// are `stride` after the last's.
inline void store_tiles(const Float* packets, size_t stride, std::span<const Tile> tiles, const Rect& region,
                        float* plane) {
    const Rect whole{tiles[0].x, tiles[0].y, int(tiles.size()) * kTileSide, kTileSide},
        kept = whole.within(region);
    const ptrdiff_t pitch = region.width;
    float* to = plane + (kept.y - region.y) * pitch + (kept.x - region.x);
    for (auto y = size_t(kept.y - whole.y), end = y + size_t(kept.height); y < end; ++y, to += pitch) {
        // A frame is far larger than the cache, and is not read again soon.
        const bool streams = kept.width == whole.width && std::bit_cast<uintptr_t>(to) % sizeof(Float) == 0;
        std::array<float, kStripTiles * kTileSide> row;
        for (size_t i = 0; i < tiles.size(); ++i) {
            for (size_t x = 0; x < kTileSide; x += kLanes) {
                const Float pixels = row_of(packets + i * stride, x, y);
                streams ? hn::Stream(pixels.raw, Float::Tag(), to + i * kTileSide + x)
                        : pixels.store(&row[i * kTileSide + x]);
            }
        }
        if (!streams) std::copy_n(&row[size_t(kept.x - whole.x)], kept.width, to);
    }
}

/// Call after the last store_tiles() of a task, before other threads may read what it wrote.
inline void finish_storing() { hwy::FlushStream(); }

/// The reverse, for one tile. Pixels beyond the region are 0.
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
