// Screen-space patterns of numbers from 0 to 1.
#pragma once

#include "math/vector.h"

namespace tehon {

/// Jimenez 2014.
inline Float interleaved_gradient_noise(Vec2 pixel_center) {
    return frac(52.9829189f * frac(fma(0.00583715f, pixel_center.y, 0.06711056f * pixel_center.x)));
}

inline Float bayer_offset(const Vector2<Int>& pixel) {
    static constexpr float kMatrix[] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    return gather(kMatrix, (pixel.y & 3) * 4 + (pixel.x & 3)) / 16;
}

}  // namespace tehon
