// How far rounding can move a point off a triangle, and so how far from it a ray must start.
#pragma once

#include "math/vector.h"

namespace tehon {

/// A few units in the last place of a coordinate of 1.
inline constexpr float kRounding = 0x1p-20f;

TEHON_INLINE Vec3 extent_of(const std::array<Vec3, 3>& corners) {
    return upper(abs(corners[0]), upper(abs(corners[1]), abs(corners[2])));
}

/// `normal` has unit length. `placement_error` is that of the triangle's instance.
TEHON_INLINE Float clearance_at(const std::array<Vec3, 3>& corners, const Vec3& normal, Float doubled_area,
                                const Vec3& point, Float placement_error) {
    const Vec3 extent = extent_of(corners);
    // The normal's own rounding tilts the plane. That cannot happen to a plane at right angles to an axis,
    // so the width of a level floor adds nothing to the error of its height.
    const Vec3 a = abs(corners[1] - corners[0]), b = abs(corners[2] - corners[0]);
    const Vec3 cancelled{fma(a.y, b.z, a.z * b.y), fma(a.z, b.x, a.x * b.z), fma(a.x, b.y, a.y * b.x)};
    const Float tilt = dot(cancelled * (1 / doubled_area), a + b);
    // Whatever rests on such a floor has the rounding of its own coordinates, and of a size of a few units.
    const Float neighbours = max(max_component(abs(point)), 4);
    return kRounding * (dot(abs(normal), extent) +
                        0.25f * (min(max(neighbours, tilt), max_component(extent)) + placement_error));
}

}  // namespace tehon
