// Small vectors, of scalars (Vec3f, Vec3d) or of lanes (Vec3).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "math/lanes.h"

namespace tehon {

// So that one unqualified call serves scalars and lanes.
using std::abs;
using std::ceil;
using std::clamp;
using std::floor;
using std::fma;
using std::max;
using std::min;
using std::round;
using std::sqrt;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInvPi = std::numbers::inv_pi_v<float>;

constexpr double radians(double degrees) { return degrees * (std::numbers::pi / 180); }

template <class T>
struct Vector2 {
    T x, y;

    TEHON_INLINE friend Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
    TEHON_INLINE friend Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
    TEHON_INLINE friend Vector2 operator*(Vector2 a, Vector2 b) { return {a.x * b.x, a.y * b.y}; }
    TEHON_INLINE friend Vector2 operator*(Vector2 a, T s) { return {a.x * s, a.y * s}; }
    friend bool operator==(Vector2 a, Vector2 b) { return a.x == b.x && a.y == b.y; }
    TEHON_INLINE friend T dot(Vector2 a, Vector2 b) { return fma(a.x, b.x, a.y * b.y); }
    TEHON_INLINE friend T cross(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }
    TEHON_INLINE friend Vector2 select(Mask m, Vector2 a, Vector2 b) {
        return {select(m, a.x, b.x), select(m, a.y, b.y)};
    }
};

/// A point, a direction or an RGB colour.
template <class T>
struct Vector3 {
    T x, y, z;

    Vector3() = default;
    TEHON_INLINE constexpr Vector3(T x_value, T y_value, T z_value) : x(x_value), y(y_value), z(z_value) {}
    TEHON_INLINE constexpr explicit Vector3(T value) : x(value), y(value), z(value) {}
    /// Floats spread to lanes by themselves; a change of precision has to be asked for.
    template <class U>
    TEHON_INLINE constexpr explicit(!std::same_as<T, Lanes<U>>) Vector3(const Vector3<U>& v)
        : x(T(v.x)), y(T(v.y)), z(T(v.z)) {}

    TEHON_INLINE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    TEHON_INLINE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    using V = const Vector3&;
    TEHON_INLINE friend Vector3 operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    TEHON_INLINE friend Vector3 operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    TEHON_INLINE friend Vector3 operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    TEHON_INLINE friend Vector3 operator/(V a, V b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
    TEHON_INLINE friend Vector3 operator*(V a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    TEHON_INLINE friend Vector3 operator/(V a, T s) { return {a.x / s, a.y / s, a.z / s}; }
    TEHON_INLINE friend Vector3 operator-(V a) { return {-a.x, -a.y, -a.z}; }
    TEHON_INLINE Vector3& operator+=(V b) { return *this = *this + b; }
    TEHON_INLINE Vector3& operator*=(V b) { return *this = *this * b; }
    TEHON_INLINE Vector3& operator*=(T s) { return *this = *this * s; }
    TEHON_INLINE friend auto operator==(V a, V b) { return all_of(a.x == b.x, a.y == b.y, a.z == b.z); }

    TEHON_INLINE friend T dot(V a, V b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }
    TEHON_INLINE friend Vector3 cross(V a, V b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    /// a * s + b
    TEHON_INLINE friend Vector3 fma(V a, T s, V b) {
        return {fma(a.x, s, b.x), fma(a.y, s, b.y), fma(a.z, s, b.z)};
    }
    TEHON_INLINE friend Vector3 lerp(V a, V b, T t) { return fma(b - a, t, a); }
    TEHON_INLINE friend T length(V a) { return sqrt(dot(a, a)); }
    TEHON_INLINE friend Vector3 normalize(V a) { return a * (T(1) / length(a)); }
    TEHON_INLINE friend Vector3 abs(V a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
    TEHON_INLINE friend Vector3 lower(V a, V b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
    TEHON_INLINE friend Vector3 upper(V a, V b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
    TEHON_INLINE friend T min_component(V a) { return min(a.x, min(a.y, a.z)); }
    TEHON_INLINE friend T max_component(V a) { return max(a.x, max(a.y, a.z)); }
    TEHON_INLINE friend T mean(V a) { return (a.x + a.y + a.z) * T(1.0 / 3); }
    /// `v` mirrored about the unit vector `n`; both point away from the surface.
    TEHON_INLINE friend Vector3 reflect(V v, V n) { return fma(n, 2 * dot(v, n), -v); }

private:
    static bool all_of(bool a, bool b, bool c) { return a && b && c; }
    static Mask all_of(Mask a, Mask b, Mask c) { return a & b & c; }
};

using Vec2 = Vector2<Float>;
using Vec2f = Vector2<float>;
using Vec2d = Vector2<double>;
using Vec2i = Vector2<int>;
using Vec3 = Vector3<Float>;
using Vec3f = Vector3<float>;
using Vec3d = Vector3<double>;

template <class T>
struct Vector4 {
    Vector3<T> xyz;
    T w;

    using V = const Vector4&;
    TEHON_INLINE friend Vector4 operator+(V a, V b) { return {a.xyz + b.xyz, a.w + b.w}; }
    TEHON_INLINE friend Vector4 operator-(V a, V b) { return {a.xyz - b.xyz, a.w - b.w}; }
    TEHON_INLINE friend Vector4 operator*(V a, T s) { return {a.xyz * s, a.w * s}; }
    TEHON_INLINE friend Vector4 lerp(V a, V b, T t) {
        return {lerp(a.xyz, b.xyz, t), fma(b.w - a.w, t, a.w)};
    }
};

using Vec4 = Vector4<Float>;
using Vec4f = Vector4<float>;
using Vec4d = Vector4<double>;

TEHON_INLINE Vec3 select(Mask m, const Vec3& a, const Vec3& b) {
    return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}
TEHON_INLINE Vec4 select(Mask m, const Vec4& a, const Vec4& b) {
    return {select(m, a.xyz, b.xyz), select(m, a.w, b.w)};
}
TEHON_INLINE Vec3 keep(Mask m, const Vec3& a) { return {keep(m, a.x), keep(m, a.y), keep(m, a.z)}; }
TEHON_INLINE Vec3 negate_if(Mask m, const Vec3& a) { return select(m, -a, a); }
TEHON_INLINE Mask is_finite(const Vec3& a) { return is_finite(a.x) & is_finite(a.y) & is_finite(a.z); }
TEHON_INLINE Vec3f lane_of(const Vec3& a, int lane) { return {a.x[lane], a.y[lane], a.z[lane]}; }
TEHON_INLINE void set_lane(Vec3& a, int lane, const Vec3f& value) {
    for (int axis = 0; axis < 3; ++axis) a[axis].set(lane, value[axis]);
}

/// `a` at unit length, or `fallback` where it has no direction.
TEHON_INLINE Vec3 normalize_or(const Vec3& a, const Vec3& fallback) {
    const Float size = length(a);
    return select((size > 1e-18f) & (size < kInfinity), a * (1 / size), fallback);
}

/// Overwrites the chosen lanes.
template <class T>
TEHON_INLINE void assign(Mask lanes, T& target, const std::type_identity_t<T>& value) {
    target = select(lanes, value, target);
}

/// Applies `f` to each component.
template <class F>
TEHON_INLINE Vec3 each(const Vec3& a, F&& f) {
    return {f(a.x), f(a.y), f(a.z)};
}

}  // namespace tehon
