// The instances of shared meshes, in clusters of eight neighbours. An instance of Embree's own takes about
// 700 bytes, and a primitive of a user geometry 120, so a whole cluster is one such primitive.
#pragma once

#include <span>
#include <vector>

#include "math/geometry.h"

namespace tehon {

struct InstanceCluster {
    static constexpr size_t kSize = 8;
    using Row = std::array<float, kSize>;

    struct Member {
        Affine world_from_object;
        int instance, mesh;
    };

    /// The members' boxes in the world: the low and the high side, on each axis. A spare place's is empty.
    std::array<std::array<Row, 3>, 2> sides;
    std::array<Member, kSize> members;

    InstanceCluster();
    void set(size_t place, const Member& member, const Box& in_object_space);
    Box bounds() const;

    /// Returns a bit for each box that the ray may meet, and sets the distances at which it enters them.
    TEHON_INLINE uint8_t meet(const Vec3f& origin, const Vec3f& direction, float near, float far,
                              Row& enters) const {
        const hn::FixedTag<float, kSize> row;
        auto enter = hn::Set(row, near), leave = hn::Set(row, far);
        for (int axis = 0; axis < 3; ++axis) {
            // The floor keeps a ray within a side from making a NaN, and the factors allow for rounding.
            const float rate = 1 / (abs(direction[axis]) < 1e-18f ? 1e-18f : direction[axis]);
            const auto distance = [&](bool high, float factor) {
                return hn::Mul(hn::Sub(hn::LoadU(row, sides[high ? 1 : 0][size_t(axis)].data()),
                                       hn::Set(row, origin[axis])),
                               hn::Set(row, rate * factor));
            };
            enter = hn::Max(enter, distance(rate < 0, 1 - 0x1p-21f));
            leave = hn::Min(leave, distance(rate >= 0, 1 + 0x1p-21f));
        }
        hn::StoreU(enter, row, enters.data());
        uint8_t met = 0;
        hn::StoreMaskBits(row, hn::Le(enter, leave), &met);
        return met;
    }
};

struct InstanceCenter {
    Vec3f center;
    int instance;
};

/// Puts them in an order in which each run of InstanceCluster::kSize lies close together.
void order_by_clusters(std::span<InstanceCenter> instances);

}  // namespace tehon
