#include "trace/instance_clusters.h"

#include <algorithm>

#include "base/parallel.h"

namespace tehon {

InstanceCluster::InstanceCluster() {
    for (Row& low : sides[0]) low.fill(kInfinity);
    for (Row& high : sides[1]) high.fill(-kInfinity);
}

void InstanceCluster::set(size_t place, const Member& member, const Box& in_object_space) {
    members[place] = member;
    Box box;
    for (int i = 0; i < 8; ++i) box.include(member.world_from_object.point(in_object_space.corner(i)));
    for (int axis = 0; axis < 3; ++axis) {
        sides[0][size_t(axis)][place] = box.low[axis];
        sides[1][size_t(axis)][place] = box.high[axis];
    }
}

Box InstanceCluster::bounds() const {
    const auto& [low, high] = sides;
    Box box;
    for (size_t i = 0; i < kSize; ++i)
        box.include(Box{{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
    return box;
}

void order_by_clusters(std::span<InstanceCenter> instances) {
    constexpr size_t kSize = InstanceCluster::kSize, kLeastForTwoThreads = 1 << 14;
    if (instances.size() <= kSize) return;
    Box box;
    for (const InstanceCenter& one : instances) box.include(one.center);
    const Vec3f size = box.size();
    const int axis = size.x == max_component(size) ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = (instances.size() / kSize + 1) / 2 * kSize;
    std::ranges::nth_element(instances, instances.begin() + ptrdiff_t(half), {},
                             [&](const InstanceCenter& one) { return one.center[axis]; });
    const auto order_half = [&](size_t i) {
        order_by_clusters(i == 0 ? instances.first(half) : instances.subspan(half));
    };
    if (instances.size() >= kLeastForTwoThreads) return parallel_for(2, order_half);
    order_half(0);
    order_half(1);
}

}  // namespace tehon
