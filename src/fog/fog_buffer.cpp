#include "fog/fog_buffer.h"

#include <numeric>

#include "base/parallel.h"
#include "math/rows.h"

namespace tehon {

FogBuffer::FogBuffer(const Fog& fog, Vec2i picture_size, const Rect& region)
    : fog_(fog),
      picture_size_(picture_size),
      size_{(picture_size.x + fog.divisor - 1) / fog.divisor,
            (picture_size.y + fog.divisor - 1) / fog.divisor},
      region_(region) {
    const int left = region.x * size_.x / picture_size.x, top = region.y * size_.y / picture_size.y;
    texels_ = Rect{left, top, region.right() * size_.x / picture_size.x + 1 - left,
                   region.bottom() * size_.y / picture_size.y + 1 - top}
                  .within({0, 0, size_.x, size_.y});
    values_ = Buffer<Texel>(texels_.area());
}

Vec2 FogBuffer::center_of(const Vector2<Int>& texel) const {
    return {(to_float(texel.x) + 0.5f) * float(picture_size_.x) / float(size_.x),
            (to_float(texel.y) + 0.5f) * float(picture_size_.y) / float(size_.y)};
}

Vector2<Int> FogBuffer::pixel_under(const Vector2<Int>& texel, bool bottom_origin) const {
    const Vec2 center = center_of(texel);
    // A centre on the line between two rows belongs to the one that is counted later.
    return {to_int(center.x), to_int(bottom_origin ? ceil(center.y) - 1 : center.y)};
}

Rect FogBuffer::texels_over(const Rect& pixels, bool bottom_origin) const {
    // The first texel, along one axis, that lies at or past a pixel.
    const auto first_from = [&](int pixel, bool down) {
        if (pixel <= (down ? region_.y : region_.x)) return down ? texels_.y : texels_.x;
        if (pixel >= (down ? region_.bottom() : region_.right()))
            return down ? texels_.bottom() : texels_.right();
        const Int near = Int::iota() +
                         ((down ? pixel * size_.y / picture_size_.y : pixel * size_.x / picture_size_.x) - 2);
        const Vector2<Int> under = pixel_under({near, near}, bottom_origin);
        return near[first_lane((down ? under.y : under.x) >= pixel)];
    };
    const int left = first_from(pixels.x, false), top = first_from(pixels.y, true);
    return Rect{left, top, first_from(pixels.right(), false) - left, first_from(pixels.bottom(), true) - top}
        .within(texels_);
}

void FogBuffer::copy_texels(const Rect& texels, const std::function<void(void*, size_t)>& copy) {
    for (int y = texels.y; y < texels.bottom() && !texels.empty(); ++y)
        copy(&values_[size_t(index_of({texels.x, y})[0])], size_t(texels.width) * sizeof(Texel));
}

Int FogBuffer::index_of(const Vector2<Int>& texel) const {
    return clamp(texel.y - texels_.y, 0, texels_.height - 1) * texels_.width +
           clamp(texel.x - texels_.x, 0, texels_.width - 1);
}

void FogBuffer::store(const Vector2<Int>& texel, Mask lanes, const FogColor& color, Float view_depth) {
    const Int index = index_of(texel);
    for_each_lane(lanes, [&](int lane) {
        values_[size_t(index[lane])] = {{lane_of(color.light, lane), color.shadowed[lane]},
                                        {lane_of(color.transmittance, lane), view_depth[lane]}};
    });
}

std::vector<float> gaussian_weights(int radius, float sigma) {
    std::vector<float> weights;
    for (int i = -radius; i <= radius; ++i)
        weights.push_back(exp(Float(-float(i * i) / (2 * sigma * sigma)))[0]);
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.f);
    for (float& weight : weights) weight /= sum;
    return weights;
}

void FogBuffer::blur() {
    if (fog_.blur_radius == 0) return;
    const std::vector<float> weights = gaussian_weights(fog_.blur_radius, fog_.blur_sigma);
    Buffer<Texel> blurred(values_.size());
    for (const Vec2i step : {Vec2i{1, 0}, {0, 1}}) {
        parallel_for(size_t(texels_.height), [&](size_t row) {
            for (int x = 0; x < texels_.width; ++x) {
                Texel sum{};
                for (size_t i = 0; i < weights.size(); ++i) {
                    const Vec2i at = Vec2i{x, int(row)} + step * (int(i) - fog_.blur_radius);
                    const Texel& tap =
                        values_[size_t(clamp(at.y, 0, texels_.height - 1)) * size_t(texels_.width) +
                                size_t(clamp(at.x, 0, texels_.width - 1))];
                    sum = {sum.light + tap.light * weights[i],
                           sum.transmittance + tap.transmittance * weights[i]};
                }
                const size_t own = row * size_t(texels_.width) + size_t(x);
                blurred[own] = {sum.light, {sum.transmittance.xyz, values_[own].transmittance.w}};
            }
        });
        std::swap(values_, blurred);
    }
}

std::array<Float, 4> upsampling_weights(FogUpsampling mode, std::array<Float, 4> weights,
                                        const std::array<Float, 4>& depths, Float depth) {
    if (mode == FogUpsampling::kBilinear) return weights;
    std::array<Float, 4> gaps;
    for (size_t i = 0; i < 4; ++i) gaps[i] = abs(depths[i] - depth) / depth;
    if (mode == FogUpsampling::kDepthAware) {
        for (size_t i = 0; i < 4; ++i) weights[i] = weights[i] / (0.001f + gaps[i]);
        const Float sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (Float& weight : weights) weight = weight / sum;
        return weights;
    }
    const Mask is_edge = max(max(gaps[0], gaps[1]), max(gaps[2], gaps[3])) >= 0.1f;
    const Float least = min(min(gaps[0], gaps[1]), min(gaps[2], gaps[3]));
    Mask is_chosen = false;
    for (size_t i = 0; i < 4; ++i) {
        assign(is_edge, weights[i], indicator((gaps[i] == least) & !is_chosen));
        is_chosen |= gaps[i] == least;
    }
    return weights;
}

FogColor FogBuffer::enlarge(const Vector2<Int>& pixel, Float view_depth, bool bottom_origin) const {
    const Float x = (to_float(pixel.x) + 0.5f) * (float(size_.x) / float(picture_size_.x)) - 0.5f,
                y = (to_float(pixel.y) + 0.5f) * (float(size_.y) / float(picture_size_.y)) - 0.5f;
    std::array<Vec4, 4> lights, transmittances;
    std::array<Float, 4> weights, depths;
    for (int i = 0; i < 4; ++i) {
        const bool is_below = (i >= 2) != bottom_origin;
        const RowPointers rows = rows_at(
            values_.data(), index_of({to_int(floor(x)) + i % 2, to_int(floor(y)) + (is_below ? 1 : 0)}));
        lights[i] = load_rows(rows, 0);
        transmittances[i] = load_rows(rows, 4);
        depths[i] = transmittances[i].w;
        weights[i] = (i % 2 == 0 ? 1 - frac(x) : frac(x)) * (is_below ? frac(y) : 1 - frac(y));
    }
    weights = upsampling_weights(fog_.upsampling, weights, depths, view_depth);
    FogColor sum{Vec3(0), Vec3(0), 0};
    for (size_t i = 0; i < 4; ++i)
        sum = {fma(lights[i].xyz, weights[i], sum.light),
               fma(transmittances[i].xyz, weights[i], sum.transmittance), sum.shadowed + lights[i].w};
    return sum;
}

}  // namespace tehon
