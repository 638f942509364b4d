// Ear clipping.
#include "load/obj/triangulate.h"

#include "base/error.h"

namespace tehon {
namespace {

/// Ear clipping takes quadratic time.
constexpr size_t kMaxConcaveCorners = 10'000;

/// Seen along its normal, so that it winds anticlockwise.
std::vector<Vec2d> flatten(std::span<const Vec3f> polygon) {
    const auto from_first = [&](size_t i) { return Vec3d(polygon[i]) - Vec3d(polygon[0]); };
    Vec3d normal(0);
    for (size_t i = 2; i < polygon.size(); ++i) normal += cross(from_first(i - 1), from_first(i));
    const Vec3d size = abs(normal);
    const int axis = size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    std::vector<Vec2d> flat;
    for (size_t i = 0; i < polygon.size(); ++i)
        flat.push_back(
            {from_first(i)[(axis + 1) % 3], from_first(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)});
    return flat;
}

}  // namespace

void triangulate(std::span<const Vec3f> polygon, std::vector<Triangle>& triangles) {
    const auto n = uint32_t(polygon.size());
    triangles.clear();
    if (n == 3) return triangles.push_back({0, 1, 2});
    const std::vector<Vec2d> p = flatten(polygon);
    const auto turn = [&](uint32_t a, uint32_t b, uint32_t c) { return cross(p[b] - p[a], p[c] - p[a]); };
    std::vector<uint32_t> before(n), after(n), dents;
    for (uint32_t i = 0; i < n; ++i) {
        before[i] = (i + n - 1) % n;
        after[i] = (i + 1) % n;
    }
    bool fan_fits = true;
    for (uint32_t i = 2; i < n; ++i) fan_fits &= turn(0, i - 1, i) >= 0;
    if (fan_fits) {
        for (uint32_t i = 2; i < n; ++i) triangles.push_back({0, i - 1, i});
        return;
    }
    if (n > kMaxConcaveCorners)
        fail("a concave face has {} corners, which is past the limit of {}", n, kMaxConcaveCorners);
    for (uint32_t i = 0; i < n; ++i) {
        if (turn(before[i], i, after[i]) <= 0) dents.push_back(i);
    }

    // Only a corner that turns inward can poke into an ear.
    const auto is_ear = [&](uint32_t b) {
        const uint32_t a = before[b], c = after[b];
        return turn(a, b, c) == 0 ||
               (turn(a, b, c) > 0 && std::ranges::none_of(dents, [&](uint32_t d) {
                    const bool is_corner = p[d] == p[a] || p[d] == p[b] || p[d] == p[c];
                    return !is_corner && turn(a, b, d) >= 0 && turn(b, c, d) >= 0 && turn(c, a, d) >= 0;
                }));
    };
    // A polygon that crosses itself runs out of ears, and is then cut up regardless.
    bool is_simple = true;
    // A corner that is no ear stays so until a neighbour is cut off.
    std::vector<bool> is_blocked(n);
    for (uint32_t corner = 1, left = n, tried = 0; left > 2; corner = after[corner]) {
        is_simple &= tried <= 2 * left;
        // The second time round trusts no earlier answer, in case the outline touches itself.
        if (is_simple && ((is_blocked[corner] && tried <= left) || !is_ear(corner))) {
            is_blocked[corner] = true;
            ++tried;
            continue;
        }
        triangles.push_back({before[corner], corner, after[corner]});
        after[before[corner]] = after[corner];
        before[after[corner]] = before[corner];
        is_blocked[before[corner]] = is_blocked[after[corner]] = false;
        std::erase(dents, corner);
        tried = 0;
        --left;
    }
}

}  // namespace tehon
