#include "math/matrix.h"

namespace tehon {

Matrix Matrix::from_columns(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& origin) {
    Matrix m;
    for (int r = 0; r < 3; ++r) m[r] = {x[r], y[r], z[r], origin[r]};
    return m;
}

Matrix Matrix::translation(const Vec3d& offset) {
    return from_columns({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset);
}

Matrix Matrix::scaling(const Vec3d& factors) {
    return from_columns({factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}, Vec3d(0));
}

Matrix Matrix::rotation(int axis, double degrees) {
    double c = std::cos(radians(degrees));
    double s = std::sin(radians(degrees));
    if (std::fmod(degrees, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    Matrix m;
    m[from][from] = m[to][to] = c;
    m[to][from] = s;
    m[from][to] = -s;
    return m;
}

Matrix Matrix::rotation(const Vec4d& quaternion) {
    const Vec3d& axis = quaternion.xyz;
    const double factor = 2 / (dot(axis, axis) + quaternion.w * quaternion.w);
    const auto turned = [&](const Vec3d& v) {
        return v + cross(axis, cross(axis, v) + v * quaternion.w) * factor;
    };
    return from_columns(turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), Vec3d(0));
}

Matrix operator*(const Matrix& a, const Matrix& b) {
    const hn::FixedTag<double, 4> row;
    Matrix product;
    for (int r = 0; r < 4; ++r) {
        const auto term = [&](int k) { return hn::Mul(hn::Set(row, a[r][k]), hn::LoadU(row, b[k].data())); };
        hn::StoreU(hn::Add(hn::Add(hn::Add(term(0), term(1)), term(2)), term(3)), row, product[r].data());
    }
    return product;
}

Matrix inverse(const Matrix& m) {
    Matrix result;
    for (int r = 0; r < 3; ++r) {
        const Vec3d row = cross(m.column((r + 1) % 3), m.column((r + 2) % 3)) / m.determinant();
        result[r] = {row.x, row.y, row.z, -dot(row, m.column(3))};
    }
    return result;
}

Matrix normal_matrix(const Matrix& m) {
    const auto cofactors = [&](int c) { return cross(m.column((c + 1) % 3), m.column((c + 2) % 3)); };
    const double size = max({length(cofactors(0)), length(cofactors(1)), length(cofactors(2)), 1e-300});
    const double factor = (m.determinant() < 0 ? -1 : 1) / size;
    return Matrix::from_columns(cofactors(0) * factor, cofactors(1) * factor, cofactors(2) * factor,
                                Vec3d(0));
}

}  // namespace tehon
