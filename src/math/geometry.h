// Rays, boxes and frames.
#pragma once

#include "math/matrix.h"

namespace tehon {

/// The stretch of a ray from t = near to t = far. A lane with an empty stretch is idle.
struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< Of unit length.
    Float near;
    Float far;

    TEHON_INLINE Mask active() const { return near < far; }
    TEHON_INLINE Vec3 at(Float t) const { return fma(direction, t, origin); }
    TEHON_INLINE Ray only(Mask lanes) const { return {origin, direction, near, select(lanes, far, -1)}; }
};

struct Box {
    Vec3f low{kInfinity};
    Vec3f high{-kInfinity};

    void include(const Vec3f& point) { include(Box{point, point}); }
    void include(const Box& other) {
        low = lower(low, other.low);
        high = upper(high, other.high);
    }
    bool empty() const { return !(low.x <= high.x); }
    Vec3f size() const { return high - low; }
    Vec3f center() const { return (low + high) * 0.5f; }
    /// The largest coordinate, whatever its sign.
    float reach() const { return max_component(upper(abs(low), abs(high))); }
    Vec3f corner(int i) const {
        return {(i & 1 ? high : low).x, (i & 2 ? high : low).y, (i & 4 ? high : low).z};
    }

    Box transformed(const Matrix& m) const {
        Box result;
        for (int i = 0; i < 8; ++i) result.include(Vec3f(m.point(Vec3d(corner(i)))));
        return result;
    }
};

/// Distances along a line; empty unless enter < leave.
struct Span {
    Float enter;
    Float leave;

    TEHON_INLINE Mask filled() const { return enter < leave; }
    TEHON_INLINE Span within(const Span& other) const {
        return {max(other.enter, enter), min(other.leave, leave)};
    }
};

/// Where origin + t * direction lies in the box. The direction may have any length.
TEHON_INLINE Span span_in_box(const Box& box, const Vec3& origin, const Vec3& direction) {
    Span span{-kInfinity, kInfinity};
    for (int axis = 0; axis < 3; ++axis) {
        const Float rate = 1 / direction[axis];
        const Float to_low = (box.low[axis] - origin[axis]) * rate;
        const Float to_high = (box.high[axis] - origin[axis]) * rate;
        // A line within a face gives NaN, which within() passes over.
        span = span.within({select(rate < 0, to_high, to_low), select(rate < 0, to_low, to_high)});
    }
    return span;
}

/// Where origin + t * direction lies in the ball about (0, 0, 0). The direction may have any length.
TEHON_INLINE Span span_in_ball(float radius, const Vec3& origin, const Vec3& direction) {
    const Float speed_squared = dot(direction, direction);
    const Float nearest = -dot(origin, direction) / speed_squared;
    const Vec3 miss = fma(direction, nearest, origin);
    const Float half = safe_sqrt((radius * radius - dot(miss, miss)) / speed_squared);
    return {nearest - half, nearest + half};
}

/// Three axes at right angles.
struct Basis {
    Vec3 x, y, z;

    /// Duff et al. 2017, "Building an orthonormal basis, revisited".
    TEHON_INLINE static Basis around(const Vec3& z) {
        const Float sign = copysign(1, z.z);
        const Float a = -1 / (sign + z.z);
        const Float b = z.x * z.y * a;
        return {{fma(sign * z.x, z.x * a, 1), sign * b, -sign * z.x}, {b, fma(z.y * z.y, a, sign), -z.y}, z};
    }
    TEHON_INLINE Vec3 to_local(const Vec3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    TEHON_INLINE Vec3 to_world(const Vec3& v) const { return fma(x, v.x, fma(y, v.y, z * v.z)); }
};

/// Pixels, counted from the top left.
struct Rect {
    int x = 0, y = 0, width = 0, height = 0;

    int right() const { return x + width; }
    int bottom() const { return y + height; }
    bool empty() const { return width <= 0 || height <= 0; }
    size_t area() const { return size_t(width) * size_t(height); }
    bool operator==(const Rect&) const = default;
    Rect grown(int margin) const { return {x - margin, y - margin, width + 2 * margin, height + 2 * margin}; }
    Rect within(const Rect& other) const {
        const int left = max(x, other.x);
        const int top = max(y, other.y);
        return {left, top, min(right(), other.right()) - left, min(bottom(), other.bottom()) - top};
    }
};

}  // namespace tehon
