#include "compare/pixel_tally.h"

namespace tehon {
namespace {

/// Tiles are two cells square and overlap, so that a small patch cannot hide on their corners.
constexpr int kCellSide = kTallyTileSide / 2;

void tally_row(const ImagePair& pair, const Tolerance& tolerance, int y, PixelTally& tally, float* cells) {
    const size_t start = size_t(y) * size_t(pair.width()), end = start + size_t(pair.width());
    for (size_t i = start; i < end; i += kLanes) {
        const Mask lanes = pair.counted(i, end);
        const Int kinds = pair.kinds(i);
        for_each_distinct(kinds, lanes, [&](int kind, Mask same) {
            tally.kinds[size_t(kind)].pixels += size_t(count(same));
        });
        const Float error = keep(lanes, pair.error(i));
        if (all(error == 0)) continue;
        for_each_lane(error > tally.worst_error, [&](int lane) {
            if (error[lane] <= tally.worst_error) return;
            tally.worst_error = error[lane];
            tally.worst_pixel = {int(i - start) + lane, y};
        });
        const Int bins =
            clamp((bits_as<Int>(error) >> 23) - (127 - 17), 0, int(KindTally().over_by_error.size()) - 1);
        const Float allowed = allowed_error(tolerance, kinds);
        if (pair.has_alpha()) {
            // A clear pixel of an integer picture has no colour, so its colour follows its alpha.
            const Float expected = Float::load(pair.golden.plane(3) + i),
                        seen = Float::load(pair.capture.plane(3) + i);
            const Mask is_clear = Mask(pair.is_display && pair.layer.empty()) & (min(expected, seen) == 0);
            tally.over_in_alpha_alone += size_t(count(lanes & (pair.alpha_error(expected, seen) > allowed) &
                                                      (is_clear | (pair.color_error(i) <= allowed))));
        }
        for_each_lane(error > allowed, [&](int lane) {
            tally.off.push_back(i + size_t(lane));
            KindTally& kind = tally.kinds[size_t(kinds[lane])];
            ++kind.over;
            ++kind.over_by_error[size_t(bins[lane])];
            tally.non_finite += error[lane] == kInfinity ? 1 : 0;
            cells[(int(i - start) + lane) / kCellSide] += is_edge(Fragility(kinds[lane])) ? 0.125f : 1;
            ++tally.over_by_instance[pair.instance_at(i + size_t(lane))];
        });
    }
}

void add(const PixelTally& band, PixelTally& whole) {
    for (size_t k = 0; k < kFragilities; ++k) {
        KindTally& kind = whole.kinds[k];
        kind.pixels += band.kinds[k].pixels;
        kind.over += band.kinds[k].over;
        std::ranges::transform(kind.over_by_error, band.kinds[k].over_by_error, kind.over_by_error.begin(),
                               std::plus());
    }
    whole.non_finite += band.non_finite;
    whole.over_in_alpha_alone += band.over_in_alpha_alone;
    whole.off.insert(whole.off.end(), band.off.begin(), band.off.end());
    if (band.worst_error > whole.worst_error) {
        whole.worst_error = band.worst_error;
        whole.worst_pixel = band.worst_pixel;
    }
    for (const auto& [index, over] : band.over_by_instance) whole.over_by_instance[index] += over;
}

}  // namespace

size_t allowed_pixels(const PixelLimit& limit, size_t pixels) {
    return limit.share == 0 ? 0 : size_t(limit.share * double(pixels)) + min<size_t>(2, pixels / 8);
}

Float allowed_error(const Tolerance& tolerance, Int kinds) {
    Float allowed = 0;
    for (size_t k = 0; k < kFragilities; ++k)
        assign(kinds == int(k), allowed, float(tolerance.pixels[k].error));
    return allowed;
}

PixelTally tally_pixels(const ImagePair& pair, const Tolerance& tolerance) {
    const size_t columns = size_t(pair.width()) / kCellSide + 2;
    std::vector<PixelTally> bands(size_t(pair.height() + kCellSide - 1) / kCellSide);
    std::vector<float> cells(columns * (bands.size() + 1));
    parallel_chunks(size_t(pair.height()), kCellSide, [&](size_t begin, size_t end) {
        for (size_t y = begin; y < end; ++y)
            tally_row(pair, tolerance, int(y), bands[begin / kCellSide], &cells[begin / kCellSide * columns]);
    });
    PixelTally tally;
    for (size_t row = 0; row < bands.size(); ++row) {
        add(bands[row], tally);
        for (size_t column = 0; column + 1 < columns; ++column) {
            const float* cell = &cells[row * columns + column];
            const double score = cell[0] + cell[1] + cell[columns] + cell[columns + 1];
            const Vec2i corner{int(column) * kCellSide, int(row) * kCellSide};
            if (score > tolerance.tile) tally.crowded_tiles.push_back(corner);
            if (score <= tally.worst_tile) continue;
            tally.worst_tile = score;
            tally.worst_tile_corner = corner;
        }
    }
    if (tolerance.judges_pixels && tolerance.lost)
        tally.lost =
            find_lost_detail(pair, tolerance, tally.off, tally.kinds[size_t(Fragility::kSilhouette)].pixels);
    return tally;
}

}  // namespace tehon
