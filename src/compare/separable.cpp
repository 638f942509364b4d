#include "compare/separable.h"

namespace tehon {

Taps gaussian_taps(double sigma, int radius) {
    const auto bell = [&](int x) { return std::exp(-x * x / (2 * sigma * sigma)); };
    double total = 0;
    for (int x = -radius; x <= radius; ++x) total += bell(x);
    Taps taps;
    for (int x = 0; x <= radius && bell(x) > 1e-8; ++x) taps.weights.push_back(float(bell(x) / total));
    return taps;
}

void for_each_filter_tile(Vec2i size, const std::function<void(const Rect&)>& work) {
    constexpr int kHeight = 128;
    const int columns = (size.x + kFilterTileWidth - 1) / kFilterTileWidth,
              rows = (size.y + kHeight - 1) / kHeight;
    parallel_for(size_t(columns) * size_t(rows), [&](size_t i) {
        work(Rect{int(i) % columns * kFilterTileWidth, int(i) / columns * kHeight, kFilterTileWidth, kHeight}
                 .within({0, 0, size.x, size.y}));
    });
}

FilterTile::FilterTile(const Rect& tile, Vec2i size, int radius, size_t planes)
    : tile_(tile),
      size_(size),
      radius_(radius),
      line_packets_(packets_for(size_t{kFilterTileWidth} + 2 * size_t(radius))),
      line_(3 * line_packets_ + 1),
      rows_(std::make_unique_for_overwrite<FilterRow[]>(index(planes, tile.y - radius))) {}

void FilterTile::read_rows(const PixelSource& source, const std::function<void(int y)>& filter) {
    const int left = tile_.x - radius_, length = int(line_packets_) * kLanes;
    const int begin = max(left, 0), end = min(left + length, size_.x);
    for (int y = tile_.y - radius_; y < tile_.bottom() + radius_; ++y) {
        const size_t row = size_t(clamp(y, 0, size_.y - 1)) * size_t(size_.x);
        const auto floats = [&](int c) { return reinterpret_cast<float*>(channel(c).data()); };
        for (int x = begin; x < end; x += kLanes) {
            const Vec3 value = source(row + size_t(x));
            for (int c = 0; c < 3; ++c) value[c].store(floats(c) + (x - left), end - x);
        }
        for (int c = 0; c < 3; ++c) {
            std::fill_n(floats(c), begin - left, floats(c)[begin - left]);
            std::fill(floats(c) + (end - left), floats(c) + length, floats(c)[end - left - 1]);
        }
        filter(y);
    }
}

void FilterTile::across(std::span<const Float> line, const Taps& taps, size_t plane, int y) {
    taps.apply<kFilterTilePackets>(reinterpret_cast<const float*>(line.data()) + radius_, 1,
                                   rows_[index(plane, y)].data());
}

FilterRow FilterTile::down(size_t plane, const Taps& taps, int y) const {
    FilterRow row;
    taps.apply<kFilterTilePackets>(reinterpret_cast<const float*>(&rows_[index(plane, y)]), kFilterTileWidth,
                                   row.data());
    return row;
}

}  // namespace tehon
