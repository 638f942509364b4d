#include "shadows/shadow_map.h"

namespace tehon {

ShadowMap::ShadowMap(const Matrix& projection, int size, float texel_size)
    : clip_from_world(projection),
      side(size),
      texel(texel_size),
      w_row_{Vec3f(Vec3d(projection[3][0], projection[3][1], projection[3][2])), float(projection[3][3])},
      is_perspective_(projection[3] != Matrix()[3]),
      stride_(size + 2 * kBorder),
      depths_(size_t(stride_) * size_t(stride_)) {
    Matrix viewport;
    viewport[0] = {size / 2.0, 0, 0, size / 2.0};
    viewport[1] = {0, -size / 2.0, 0, size / 2.0};
    map_from_world_ = Affine(viewport * projection);
}

void ShadowMap::store(int x, int y, Float depths, int count) {
    const hn::Rebind<uint16_t, Int::Tag> halves;
    uint16_t values[kLanes];
    hn::StoreU(hn::DemoteTo(halves, nearest_int(saturate(depths) * 65535).raw), halves, values);
    std::copy_n(values, min(count, kLanes),
                &depths_[size_t(y + kBorder) * size_t(stride_) + size_t(x + kBorder)]);
}

void ShadowMap::repeat_edges() {
    const auto row = [&](int y) { return &depths_[size_t(y) * size_t(stride_)]; };
    for (int y = kBorder; y < kBorder + side; ++y) {
        std::fill_n(row(y), kBorder, row(y)[kBorder]);
        std::fill_n(row(y) + kBorder + side, kBorder, row(y)[kBorder + side - 1]);
    }
    for (int i = 0; i < kBorder; ++i) {
        std::copy_n(row(kBorder), stride_, row(i));
        std::copy_n(row(kBorder + side - 1), stride_, row(kBorder + side + i));
    }
}

void ShadowMap::fetch(std::span<Tap> taps) const {
    const uint16_t *top = depths_.data(), *bottom = top + stride_;
    for (Tap& tap : taps) {
        for (int lane = 0; lane < kLanes; ++lane) {
            const int32_t index = reinterpret_cast<const int32_t*>(&tap.index)[lane];
            std::memcpy(reinterpret_cast<int32_t*>(&tap.top) + lane, top + index, sizeof(int32_t));
            std::memcpy(reinterpret_cast<int32_t*>(&tap.bottom) + lane, bottom + index, sizeof(int32_t));
        }
    }
}

Float filter_weight(ShadowFilter filter, Float from) {
    // Soft Low is the mean of two bilinear taps half a texel to either side.
    if (filter == ShadowFilter::kLow) return 0.5f * (saturate(1 - abs(from)) + saturate(1 - abs(from + 1)));
    const float radius = filter == ShadowFilter::kMedium ? 2.5f : 3.5f;
    const auto area_to = [&](Float x) {
        return copysign(radius * radius - square(max(radius - abs(x), 0)), x);
    };
    return (area_to(from + 1) - area_to(from)) * (0.5f / (radius * radius));
}

Float ShadowMap::tent(const Vec3& p, ShadowFilter filter) const {
    const int pairs = filter == ShadowFilter::kLow ? 2 : filter == ShadowFilter::kMedium ? 3 : 4;
    const Vec2 at{clamp(p.x, 0, float(side)), clamp(p.y, 0, float(side))};
    const Vec2 first{floor(at.x + 0.5f) - float(pairs), floor(at.y + 0.5f) - float(pairs)};
    std::array<Float, 8> across;
    for (int i = 0; i < 2 * pairs; ++i) across[i] = filter_weight(filter, first.x + float(i) - at.x);
    const Int index = index_of(first.x, first.y), depth = depth_of(p);
    // Both sums, so that what is wholly lit or wholly dark comes to exactly 1 or 0.
    Float lit = 0, dark = 0;
    for (int y = 0; y < 2 * pairs; ++y) {
        Float row_lit = 0, row_dark = 0;
        for (int i = 0; i < 2 * pairs; i += 2) {
            const Vec2 pair = compare_pair(load_pairs(index + (y * stride_ + i)), depth),
                       weights{across[i], across[i + 1]};
            row_lit += dot(pair, weights);
            row_dark += dot(Vec2{1, 1} - pair, weights);
        }
        const Float down = filter_weight(filter, first.y + float(y) - at.y);
        lit = fma(row_lit, down, lit);
        dark = fma(row_dark, down, dark);
    }
    return lit / (lit + dark);
}

}  // namespace tehon
