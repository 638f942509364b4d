// Counts the pixels that are over the limit for their kind.
#pragma once

#include "compare/lost_detail.h"

namespace tehon {

/// Bin i of a histogram holds errors up to this.
inline double error_of_bin(size_t bin) { return std::exp2(double(bin) - 16); }

inline constexpr int kTallyTileSide = 16;

struct KindTally {
    size_t pixels = 0;
    size_t over = 0;
    std::array<size_t, 24> over_by_error{};
};

struct PixelTally {
    std::array<KindTally, kFragilities> kinds;
    size_t non_finite = 0;
    double worst_tile = 0;
    Vec2i worst_tile_corner{};
    float worst_error = 0;
    Vec2i worst_pixel{};
    std::map<int, size_t> over_by_instance;
    size_t over_in_alpha_alone = 0;
    std::vector<size_t> off;           ///< The pixels that are over their limit, in order.
    std::vector<Vec2i> crowded_tiles;  ///< The corners of those that hold too many of them.
    LostDetail lost;

    size_t over() const { return off.size(); }
};

constexpr bool is_edge(Fragility kind) { return kind >= Fragility::kShadow; }

PixelTally tally_pixels(const ImagePair& pair, const Tolerance& tolerance);

/// How many of a kind's pixels may be over its limit. In a small picture a share rounds to nothing, so a
/// stray pixel or two is allowed unless the share is 0.
size_t allowed_pixels(const PixelLimit& limit, size_t pixels);

/// The error that each lane may have.
Float allowed_error(const Tolerance& tolerance, Int kinds);

}  // namespace tehon
