#include "raster/rasterizer.h"

#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "math/rows.h"

namespace tehon {
namespace {

constexpr size_t kChunkTriangles = 4096;

struct Chunk {
    int draw;
    size_t begin, end;
    SetUpTriangles set_up;
    std::vector<std::pair<uint32_t, uint32_t>> touches;  ///< A tile, and a triangle of this chunk.
    size_t first_triangle = 0, first_piece = 0;
};

/// False if the tile lies wholly outside one of the edges.
bool may_cover(const ScreenTriangle& triangle, const Tile& tile) {
    const Vec2i middle = Vec2i{tile.x + kTileSide / 2, tile.y + kTileSide / 2} * kSubpixels;
    for (int i = 0; i < 3; ++i) {
        const Edge edge(triangle, i, triangle.doubled_area() > 0, middle, false);
        if (edge.start + (abs(edge.per_column) + abs(edge.per_row)) * (kTileSide / 2) + 1 < 0) return false;
    }
    return true;
}

void find_touches(Chunk& chunk, const Viewport& viewport, const TileGrid& tiles) {
    chunk.touches.reserve(chunk.set_up.triangles.size() * 3 / 2);
    for (uint32_t i = 0; i < chunk.set_up.triangles.size(); ++i) {
        const ScreenTriangle& triangle = chunk.set_up.triangles[i];
        const Rect box = triangle.pixel_bounds(viewport.reach).within(viewport.region);
        if (box.empty()) continue;
        const bool is_large = max(box.width, box.height) > kTileSide;
        for (int y = box.y & -kTileSide; y < box.bottom(); y += kTileSide) {
            for (int x = box.x & -kTileSide; x < box.right(); x += kTileSide) {
                if (!is_large || may_cover(triangle, {x, y}))
                    chunk.touches.emplace_back(tiles.index_of({x, y}), i);
            }
        }
    }
}

/// a.x * b.y - a.y * b.x without cancellation (Kahan), which thin triangles would suffer from.
TEHON_INLINE Float exact_cross(Vec2 a, Vec2 b) {
    const Float product = a.y * b.x;
    return fma(a.x, b.y, -product) + fma(-a.y, b.x, product);
}

}  // namespace

Rasterizer::Rasterizer(std::span<const Draw> draws, const Viewport& viewport)
    : viewport_(viewport), tiles_(viewport.region), bin_starts_(tiles_.size() + 1) {
    std::vector<Chunk> chunks;
    for (size_t d = 0; d < draws.size(); ++d) {
        const size_t count = draws[d].mesh != nullptr ? draws[d].mesh->triangles.size() : 0;
        for (size_t first = 0; first < count; first += kChunkTriangles)
            chunks.push_back({int(d), first, min(count, first + kChunkTriangles)});
    }
    parallel_for(chunks.size(), [&](size_t i) {
        Chunk& chunk = chunks[i];
        chunk.set_up = set_up(draws[size_t(chunk.draw)], chunk.draw, chunk.begin, chunk.end, viewport);
        find_touches(chunk, viewport, tiles_);
    });

    // A counting sort, which keeps the draw order within each tile.
    size_t total = 0;
    for (Chunk& chunk : chunks) {
        chunk.first_triangle = std::exchange(total, total + chunk.set_up.triangles.size());
        chunk.first_piece = pieces_.size() - 1;
        pieces_.insert(pieces_.end(), chunk.set_up.pieces.begin(), chunk.set_up.pieces.end());
        for (const auto& [tile, triangle] : chunk.touches) ++bin_starts_[tile + 1];
    }
    if (total > size_t{std::numeric_limits<int32_t>::max()})
        fail("{} triangles are on screen, which is past the limit of 2^31", total);
    std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
    binned_ = Buffer<int32_t>(bin_starts_.back());
    triangles_ = Buffer<ScreenTriangle>(total);
    std::vector<size_t> next = bin_starts_;
    parallel_for(chunks.size() + 1, [&](size_t task) {
        if (task == 0) {
            for (const Chunk& chunk : chunks) {
                for (const auto& [tile, triangle] : chunk.touches)
                    binned_[next[tile]++] = int32_t(chunk.first_triangle + triangle);
            }
            return;
        }
        Chunk& chunk = chunks[task - 1];
        std::ranges::transform(std::exchange(chunk.set_up.triangles, {}), &triangles_[chunk.first_triangle],
                               [&](ScreenTriangle triangle) {
                                   if (triangle.piece != 0) triangle.piece += int(chunk.first_piece);
                                   return triangle;
                               });
    });
}

Interpolants Rasterizer::interpolate(Int index, const Pixels& pixels, bool with_gradient) const {
    const RowPointers rows = rows_at(triangles_.data(), index);
    const Vec4 first = load_rows(rows, 0), second = load_rows(rows, 4), third = load_rows(rows, 8);
    const Pixels center = pixels * Int(kSubpixels) + Pixels{kSubpixels / 2, kSubpixels / 2};
    const auto from_center = [&](Float x, Float y) {
        return Vec2{to_float(bits_as<Int>(x) - center.x), to_float(bits_as<Int>(y) - center.y)};
    };
    const Vec2 a = from_center(first.xyz.x, first.xyz.y), b = from_center(first.xyz.z, first.w),
               c = from_center(second.xyz.x, second.xyz.y);
    const Vec3 areas(exact_cross(b, c), exact_cross(c, a), exact_cross(a, b));

    const Int piece = bits_as<Int>(third.w);
    const bool clipped = any(piece != 0);
    Vec4 piece_ab{}, piece_c{};
    if (clipped) {
        piece_ab = load_rows(rows_at(pieces_.data(), piece), 0);
        piece_c = load_rows(rows_at(pieces_.data(), piece), 4);
    }
    const auto weights_from = [&](const Vec3& screen_areas) {
        Vec3 w = screen_areas * third.xyz;
        w *= 1 / (w.x + w.y + w.z);
        if (!clipped) return Vec2{w.y, w.z};
        const Vec2 in_whole{dot(w, Vec3(piece_ab.xyz.x, piece_ab.xyz.z, piece_c.xyz.x)),
                            dot(w, Vec3(piece_ab.xyz.y, piece_ab.w, piece_c.xyz.y))};
        return select(piece != 0, in_whole, Vec2{w.y, w.z});
    };

    Interpolants result{bits_as<Int>(second.xyz.z),
                        bits_as<Int>(second.w),
                        bits_as<Int>(load_rows(rows, 12).w) != 0,
                        weights_from(areas),
                        {}};
    if (with_gradient) {
        const auto toward_partner = [&](Int coordinate, const Vec3& per_subpixel) {
            const Float sign = select((coordinate & 1) == 0, Float(1), -1);
            return (weights_from(fma(per_subpixel, sign * kSubpixels, areas)) - result.weights) * sign;
        };
        result.gradient = {toward_partner(pixels.x, {b.y - c.y, c.y - a.y, a.y - b.y}),
                           toward_partner(pixels.y, {c.x - b.x, a.x - c.x, b.x - a.x})};
    }
    return result;
}

}  // namespace tehon
