#pragma once

#include <array>

#include "math/vector.h"

namespace tehon {

/// A 4x4 matrix that acts on column vectors. Matrices are composed in double and applied in float.
struct Matrix {
    std::array<std::array<double, 4>, 4> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

    static Matrix from_columns(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& origin);
    static Matrix translation(const Vec3d& offset);
    static Matrix scaling(const Vec3d& factors);
    /// About axis 0, 1 or 2, turning each axis toward the next. Quarter turns are exact.
    static Matrix rotation(int axis, double degrees);
    static Matrix rotation(const Vec4d& quaternion);

    std::array<double, 4>& operator[](int row) { return rows[size_t(row)]; }
    const std::array<double, 4>& operator[](int row) const { return rows[size_t(row)]; }
    bool operator==(const Matrix&) const = default;

    Vec3d column(int c) const { return {rows[0][c], rows[1][c], rows[2][c]}; }
    Vec3d vector(const Vec3d& v) const { return column(0) * v.x + column(1) * v.y + column(2) * v.z; }
    Vec3d point(const Vec3d& p) const { return vector(p) + column(3); }
    /// Of the upper left 3x3. Negative for a mirror.
    double determinant() const { return dot(column(0), cross(column(1), column(2))); }
    /// The lengths of the first three columns.
    Vec3d scale() const { return {length(column(0)), length(column(1)), length(column(2))}; }
};

Matrix operator*(const Matrix& a, const Matrix& b);
/// Of an affine matrix with a determinant other than zero.
Matrix inverse(const Matrix& m);
/// Transforms normals, up to a positive factor. Unlike the inverse transpose it exists for flat matrices.
Matrix normal_matrix(const Matrix& m);

/// The top three rows of a Matrix, in float or in lanes.
template <class T>
struct AffineOf {
    std::array<Vector4<T>, 3> rows;

    AffineOf() = default;
    explicit AffineOf(const Matrix& m) {
        for (int r = 0; r < 3; ++r) {
            rows[r] = {{float(m[r][0]), float(m[r][1]), float(m[r][2])}, float(m[r][3])};
        }
    }

    template <class V>
    TEHON_INLINE V vector(const V& v) const {
        return {dot(V(rows[0].xyz), v), dot(V(rows[1].xyz), v), dot(V(rows[2].xyz), v)};
    }
    template <class V>
    TEHON_INLINE V point(const V& p) const {
        return vector(p) + V(rows[0].w, rows[1].w, rows[2].w);
    }
};

using Affine = AffineOf<float>;

/// The weights of two unit quaternions that turn from one to the other at an even speed, the short way round.
inline std::pair<double, double> slerp_weights(double cosine, double t) {
    const double angle = std::max(std::acos(std::min(std::abs(cosine), 1.0)), 1e-6);
    return {std::sin((1 - t) * angle) / std::sin(angle),
            std::copysign(std::sin(t * angle), cosine) / std::sin(angle)};
}

}  // namespace tehon
