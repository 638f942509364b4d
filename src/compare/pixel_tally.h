// Counts the pixels that are over the limit for their kind.
#pragma once

#include "compare/image_pair.h"

namespace tehon {

/// Bin i of a histogram holds errors up to this.
inline double error_of_bin(size_t bin) { return std::exp2(double(bin) - 16); }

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
    std::map<int, size_t> over_by_part;

    size_t over() const;
};

constexpr bool is_edge(Fragility kind) { return kind >= Fragility::kShadow; }

PixelTally tally_pixels(const ImagePair& pair, const Tolerance& tolerance);

/// The error that each lane may have.
Float allowed_error(const Tolerance& tolerance, Int kinds);

}  // namespace tehon
