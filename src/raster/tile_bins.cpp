#include "raster/tile_bins.h"

#include "base/parallel.h"

namespace tehon {

/// A counting sort, which keeps the order within each tile. Each thread takes a stretch of the lists.
TileBins::TileBins(size_t tiles, std::span<const std::span<const Touch>> lists) : starts_(tiles + 1) {
    const size_t shares = min({size_t(thread_count()), size_t{16}, lists.size() / 8 + 1});
    std::vector<size_t> places(shares * tiles);
    const auto for_each_touch = [&](const auto& visit) {
        parallel_for(shares, [&](size_t share) {
            size_t* const own = &places[share * tiles];
            for (size_t i = share * lists.size() / shares; i < (share + 1) * lists.size() / shares; ++i) {
                for (const Touch& touch : lists[i]) visit(touch.triangle, own[touch.tile]);
            }
        });
    };
    for_each_touch([](const ScreenTriangle* /*triangle*/, size_t& count) { ++count; });
    size_t total = 0;
    for (size_t tile = 0; tile < tiles; ++tile) {
        for (size_t share = 0; share < shares; ++share)
            total += std::exchange(places[share * tiles + tile], total);
        starts_[tile + 1] = total;
    }
    sorted_ = Buffer<const ScreenTriangle*>(total);
    for_each_touch([&](const ScreenTriangle* triangle, size_t& place) { sorted_[place++] = triangle; });
}

}  // namespace tehon
