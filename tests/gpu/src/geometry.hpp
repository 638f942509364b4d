#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gpu {

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalize(Vec3 a) { return 1 / length(a) * a; }
inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Box {
    Vec3 low{INFINITY, INFINITY, INFINITY}, high = -1 * low;

    void add(Vec3 p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    Vec3 centre() const { return 0.5F * (low + high); }
};

inline double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// `v` turned anticlockwise about a unit axis (Rodrigues' formula).
inline Vec3 rotate(Vec3 v, Vec3 axis, float degrees) {
    const float c = std::cos(radians(degrees));
    const float s = std::sin(radians(degrees));
    return c * v + s * cross(axis, v) + (1 - c) * dot(axis, v) * axis;
}

/// An affine map, as the images of the three axes and of the origin.
struct Transform {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

    Vec3 vector(Vec3 v) const { return v.x * x + v.y * y + v.z * z; }
    Vec3 point(Vec3 p) const { return vector(p) + origin; }
    std::array<Vec3, 3> rows() const { return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}}; }
    Vec3 scale() const { return {length(x), length(y), length(z)}; }
    float determinant() const { return dot(x, cross(y, z)); }
};

/// Scales, rotates about the fixed x, y and z axes in turn, then moves.
inline Transform placement(Vec3 position, Vec3 rotation_degrees, Vec3 scale) {
    const auto turn = [&](Vec3 v) {
        v = rotate(v, {1, 0, 0}, rotation_degrees.x);
        v = rotate(v, {0, 1, 0}, rotation_degrees.y);
        return rotate(v, {0, 0, 1}, rotation_degrees.z);
    };
    return {turn({scale.x, 0, 0}), turn({0, scale.y, 0}), turn({0, 0, scale.z}), position};
}

inline Transform inverse(const Transform& t) {
    const float factor = 1 / t.determinant();
    const std::array rows{factor * cross(t.y, t.z), factor * cross(t.z, t.x), factor * cross(t.x, t.y)};
    const auto apply = [&](Vec3 v) { return Vec3{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; };
    return {apply({1, 0, 0}), apply({0, 1, 0}), apply({0, 0, 1}), apply(-1 * t.origin)};
}

}  // namespace gpu
