// Separable filters over a picture, a tile at a time, so that their planes stay in the cache.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "math/geometry.h"

namespace tehon {

/// An even or odd filter.
struct Taps {
    std::vector<float> weights;  ///< From the centre outward.
    bool odd = false;

    /// Packets 0 to kCount - 1 from `center` on. Their sums are independent, which hides the latency of each.
    template <int kCount>
    TEHON_INLINE void apply(const float* center, ptrdiff_t stride, Float* out) const {
        Float sums[kCount];
#pragma GCC unroll 8
        for (int p = 0; p < kCount; ++p) sums[p] = Float::load(center + p * kLanes) * weights[0];
        for (ptrdiff_t i = 1; i < ptrdiff_t(weights.size()); ++i) {
            const Float ahead = weights[size_t(i)], behind = odd ? -ahead : ahead;
#pragma GCC unroll 8
            for (int p = 0; p < kCount; ++p) {
                sums[p] = fma(Float::load(center + p * kLanes + i * stride), ahead,
                              fma(Float::load(center + p * kLanes - i * stride), behind, sums[p]));
            }
        }
#pragma GCC unroll 8
        for (int p = 0; p < kCount; ++p) out[p] = sums[p];
    }
};

/// Normalised over `radius`, less the taps that are too small to change a float.
Taps gaussian_taps(double sigma, int radius);

/// Gives the colours of a packet of pixels, by the index of the first. The last lanes may be past the
/// picture.
using PixelSource = std::function<Vec3(size_t)>;

inline constexpr int kFilterTileWidth = 64;
inline constexpr int kFilterTilePackets = kFilterTileWidth / kLanes;
using FilterRow = std::array<Float, kFilterTilePackets>;

/// Calls `work` for each tile, in parallel.
void for_each_filter_tile(Vec2i size, const std::function<void(const Rect&)>& work);

/// Planes of one tile, filtered across and waiting to be filtered down. Edges repeat.
class FilterTile {
public:
    FilterTile(const Rect& tile, Vec2i size, int radius, size_t planes);

    /// Reads each row that the tile needs, and calls `filter(y)`, in which across() may be called for it.
    void read_rows(const PixelSource& source, const std::function<void(int y)>& filter);
    /// A channel of the row that was just read, with its margins.
    std::span<Float> channel(int c) { return {&line_[size_t(c) * line_packets_], line_packets_}; }
    void across(std::span<const Float> line, const Taps& taps, size_t plane, int y);

    FilterRow down(size_t plane, const Taps& taps, int y) const;

private:
    size_t index(size_t plane, int y) const {
        return plane * size_t(tile_.height + 2 * radius_) + size_t(y - tile_.y + radius_);
    }

    Rect tile_;
    Vec2i size_;
    int radius_;
    size_t line_packets_;
    std::vector<Float> line_;
    std::unique_ptr<FilterRow[]> rows_;
};

}  // namespace tehon
