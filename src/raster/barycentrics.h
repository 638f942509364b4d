// Where pixels lie in their triangles.
#pragma once

#include "image/texture.h"
#include "raster/screen_triangle.h"

namespace tehon {

/// A Piece in each lane: the weights of the whole triangle's second corner at its three, and then the
/// third's.
using PieceWeights = std::array<Vec3, 2>;

/// At pixel centres, from the snapped vertices. Beyond its edges a triangle is extrapolated, as for a GPU's
/// helper lanes.
class Barycentrics {
public:
    /// `pieces` count only in the lanes of `is_piece`, and must outlive this.
    TEHON_INLINE Barycentrics(const ScreenCorners& corners, const Pixels& pixels, Mask is_piece,
                              const PieceWeights& pieces)
        : pixels_(pixels),
          pieces_(pieces),
          is_piece_(is_piece),
          inverse_w_(corners.inverse_w[0], corners.inverse_w[1], corners.inverse_w[2]) {
        const Pixels center = pixels * Int(kSubpixels) + Pixels{kSubpixels / 2, kSubpixels / 2};
        const auto from_center = [&](const Pixels& corner) {
            return Vec2{to_float(corner.x - center.x), to_float(corner.y - center.y)};
        };
        a_ = from_center(corners.position[0]);
        b_ = from_center(corners.position[1]);
        c_ = from_center(corners.position[2]);
        areas_ = {exact_cross(b_, c_), exact_cross(c_, a_), exact_cross(a_, b_)};
        weights = weights_from(areas_);
    }

    /// Of the weights, across the pixel's 2x2 quad.
    TEHON_INLINE Gradient gradient() const {
        const auto toward_partner = [&](Int coordinate,
                                        const Vec3& per_subpixel) __attribute__((always_inline)) {
            const Float sign = select((coordinate & 1) == 0, Float(1), -1);
            return (weights_from(fma(per_subpixel, sign * kSubpixels, areas_)) - weights) * sign;
        };
        return {toward_partner(pixels_.x, {b_.y - c_.y, c_.y - a_.y, a_.y - b_.y}),
                toward_partner(pixels_.y, {c_.x - b_.x, a_.x - c_.x, b_.x - a_.x})};
    }

    Vec2 weights;  ///< Of the second and third corner, perspective-correct.

private:
    /// a.x * b.y - a.y * b.x without cancellation (Kahan), which thin triangles would suffer from.
    TEHON_INLINE static Float exact_cross(Vec2 a, Vec2 b) {
        const Float product = a.y * b.x;
        return fma(a.x, b.y, -product) + fma(-a.y, b.x, product);
    }

    TEHON_INLINE Vec2 weights_from(const Vec3& areas) const {
        Vec3 w = areas * inverse_w_;
        w *= 1 / (w.x + w.y + w.z);
        if (none(is_piece_)) return {w.y, w.z};
        return select(is_piece_, Vec2{dot(w, pieces_[0]), dot(w, pieces_[1])}, Vec2{w.y, w.z});
    }

    const Pixels& pixels_;
    const PieceWeights& pieces_;
    Mask is_piece_;
    Vec3 inverse_w_;
    Vec2 a_, b_, c_;  ///< The corners, from the pixel's centre.
    Vec3 areas_;
};

}  // namespace tehon
