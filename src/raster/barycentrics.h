// Where pixels lie in their triangles.
#pragma once

#include "image/texture.h"
#include "raster/screen_triangle.h"

namespace tehon {

/// The ScreenTriangle of each lane.
struct ManyTriangles {
    using Rows = RowPointers;
    std::array<const ScreenTriangle*, kLanes> triangles;

    /// `address(triangle)` gives a lane's record.
    template <class Address>
    TEHON_INLINE RowPointers rows(const Address& address) const {
        RowPointers rows;
        for (int lane = 0; lane < kLanes; ++lane) rows[lane] = address(*triangles[lane]);
        return rows;
    }
};

/// The same where all lanes have one.
struct OneTriangle {
    using Rows = const float*;
    const ScreenTriangle& triangle;

    template <class Address>
    TEHON_INLINE const float* rows(const Address& address) const {
        return address(triangle);
    }
};

/// At pixel centres, from the snapped vertices. Beyond its edges a triangle is extrapolated, as for a GPU's
/// helper lanes.
class Barycentrics {
public:
    template <class ScreenTriangles>
    TEHON_INLINE Barycentrics(const ScreenTriangles& triangles, const Pixels& pixels) : pixels_(pixels) {
        const auto records = triangles.rows([](const ScreenTriangle& t) { return as_row(t); });
        const ScreenCorners corners([&](int c) { return load_rows(records, 4 * c); });
        const Vec4 last_row = load_rows(records, 12);
        tag = bits_as<Int>(last_row.xyz.x) >> 1;
        is_front = (bits_as<Int>(last_row.xyz.x) & 1) != 0;
        triangle = bits_as<Int>(last_row.xyz.y);
        is_piece_ = (bits_as<Int>(last_row.w) >> 16) != 0;
        if (any(is_piece_)) {
            const auto pieces = triangles.rows([](const ScreenTriangle& t) { return t.row_at(t.piece); });
            const Vec4 ab = load_rows(pieces, 0), c = load_rows(pieces, 4);
            piece_ = {{{ab.xyz.x, ab.xyz.z, c.xyz.x}, {ab.xyz.y, ab.w, c.xyz.y}}};
        }

        const Pixels center = pixels * Int(kSubpixels) + Pixels{kSubpixels / 2, kSubpixels / 2};
        for (size_t c = 0; c < 3; ++c)
            from_center_[c] = {to_float(corners.position[c].x - center.x),
                               to_float(corners.position[c].y - center.y)};
        const auto& [a, b, c] = from_center_;
        areas_ = {exact_cross(b, c), exact_cross(c, a), exact_cross(a, b)};
        inverse_w_ = {corners.inverse_w[0], corners.inverse_w[1], corners.inverse_w[2]};
        weights = weights_from(areas_);
    }

    /// Of the weights, across the pixel's 2x2 quad.
    TEHON_INLINE Gradient gradient() const {
        const auto toward_partner = [&](Int coordinate, const Vec3& per_subpixel) {
            const Float sign = select((coordinate & 1) == 0, Float(1), -1);
            return (weights_from(fma(per_subpixel, sign * kSubpixels, areas_)) - weights) * sign;
        };
        const auto& [a, b, c] = from_center_;
        return {toward_partner(pixels_.x, {b.y - c.y, c.y - a.y, a.y - b.y}),
                toward_partner(pixels_.y, {c.x - b.x, a.x - c.x, b.x - a.x})};
    }

    Int tag, triangle;
    Mask is_front;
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
        return select(is_piece_, Vec2{dot(w, piece_[0]), dot(w, piece_[1])}, Vec2{w.y, w.z});
    }

    const Pixels& pixels_;
    std::array<Vec2, 3> from_center_;
    Vec3 areas_, inverse_w_;
    Mask is_piece_;
    std::array<Vec3, 2> piece_;
};

}  // namespace tehon
