#include "path/light_tree.h"

#include <numeric>
#include <tuple>

#include "math/rows.h"
#include "math/warps.h"

namespace tehon {
namespace {

template <class T>
T sine_of(T cosine) {
    return sqrt(max(1 - cosine * cosine, T(0)));
}

/// cos(a + b) for angles from 0 to pi, stopping at pi.
float cos_of_sum(float cos_a, float cos_b) {
    return cos_a <= -cos_b ? -1 : cos_a * cos_b - sine_of(cos_a) * sine_of(cos_b);
}

LightBounds merged(const LightBounds& a, const LightBounds& b) {
    if (a.intensity == 0 || b.intensity == 0) return a.intensity == 0 ? b : a;
    LightBounds both = a.cos_spread < b.cos_spread ? a : b;
    const LightBounds& narrow = a.cos_spread < b.cos_spread ? b : a;
    both.box.include(narrow.box);
    both.intensity = a.intensity + b.intensity;
    both.cos_falloff = min(a.cos_falloff, b.cos_falloff);
    if (both.cos_spread == -1 ||
        cos_of_sum(dot(both.axis, narrow.axis), narrow.cos_spread) >= both.cos_spread)
        return both;
    const Vec3f between = a.axis + b.axis;
    if (length(between) > 1e-3f) both.axis = normalize(between);
    both.cos_spread = min(cos_of_sum(dot(both.axis, a.axis), a.cos_spread),
                          cos_of_sum(dot(both.axis, b.axis), b.cos_spread));
    return both;
}

/// Grows with the variance of treating the group as one light.
float cost_of(const LightBounds& b) {
    return b.intensity > 0 ? b.intensity * dot(b.box.size(), b.box.size()) * (3 - b.cos_spread) : 0;
}

/// Sorts the lights into two groups, and returns the size of the first.
size_t split(std::span<const LightBounds> lights, std::span<int32_t> order, bool in_half) {
    constexpr int kBins = 12;
    Box centers;
    for (const int32_t i : order) centers.include(lights[size_t(i)].box.center());
    const auto bin_of = [&](int32_t i, int axis) {
        return min(kBins - 1, int(kBins * ((lights[size_t(i)].box.center()[axis] - centers.low[axis]) /
                                           centers.size()[axis])));
    };
    float best_cost = kInfinity;
    int best_axis = -1, best_bin = 0;
    for (int axis = 0; axis < 3 && !in_half && order.size() > 2; ++axis) {
        if (centers.size()[axis] == 0) continue;
        std::array<LightBounds, kBins> bins, from_right;
        for (const int32_t i : order)
            bins[bin_of(i, axis)] = merged(bins[bin_of(i, axis)], lights[size_t(i)]);
        std::partial_sum(bins.rbegin(), bins.rend(), from_right.rbegin(), merged);
        LightBounds left;
        for (int bin = 1; bin < kBins; ++bin) {
            left = merged(left, bins[bin - 1]);
            const float cost = cost_of(left) + cost_of(from_right[bin]);
            if (cost < best_cost) std::tie(best_cost, best_axis, best_bin) = std::tuple(cost, axis, bin);
        }
    }
    if (best_axis < 0) return order.size() / 2;
    return size_t(std::stable_partition(order.begin(), order.end(),
                                        [&](int32_t i) { return bin_of(i, best_axis) < best_bin; }) -
                  order.begin());
}

/// cos(max(a - b, 0))
TEHON_INLINE Float cos_of_gap(Float cos_a, Float sin_a, Float cos_b, Float sin_b) {
    return select(cos_a > cos_b, 1, fma(cos_a, cos_b, sin_a * sin_b));
}

/// An estimate of the irradiance that is 0 only where the truth is.
TEHON_INLINE Float importance(const Vec4& sphere, const Vec4& cone, const Vec4& rest, const Vec3& point,
                              const Vec3& normal) {
    const Vec3 offset = sphere.xyz - point;
    const Float distance_squared = max(dot(offset, offset), 1e-30f);
    const Float inverse_distance = 1 / sqrt(distance_squared);
    const Mask within = distance_squared <= sphere.w;
    const Float sin_size = min(sqrt(sphere.w) * inverse_distance, 1);
    const Float cos_size = select(within, -1, sine_of(sin_size));

    const Float cos_axis = -dot(cone.xyz, offset) * inverse_distance;
    const Float cos_outside = cos_of_gap(cos_axis, sine_of(cos_axis), cone.w, rest.xyz.y);
    const Float emitting =
        select(within, 1, cos_of_gap(cos_outside, sine_of(cos_outside), cos_size, sin_size));
    const Float cos_normal = dot(normal, offset) * inverse_distance;
    const Float receiving = select(within | (dot(normal, normal) == 0), 1,
                                   cos_of_gap(cos_normal, sine_of(cos_normal), cos_size, sin_size));
    // The margins keep a light that rounding has put just over the horizon.
    constexpr float kMargin = 1e-3f;
    return keep(emitting > rest.xyz.z - kMargin, rest.xyz.x * (emitting + kMargin) *
                                                     max(receiving + kMargin, 0) /
                                                     max(distance_squared, 0.25f * sphere.w));
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : ranks_(lights.size()) {
    if (lights.empty()) return;
    std::vector<int32_t> order(lights.size());
    std::iota(order.begin(), order.end(), 0);
    LightBounds all;
    root_ = build(lights, order, 0, 0, all);
}

int32_t LightTree::build(std::span<const LightBounds> lights, std::span<int32_t> order, int first_rank,
                         int depth, LightBounds& bounds) {
    if (order.size() == 1) {
        bounds = lights[size_t(order[0])];
        ranks_[size_t(order[0])] = first_rank;
        return ~order[0];
    }
    constexpr int kDeepestUnbalanced = 40;
    const size_t index = nodes_.size();
    nodes_.emplace_back();
    const size_t middle = split(lights, order, depth > kDeepestUnbalanced);
    Node node{.first_rank_on_right = first_rank + int(middle)};
    std::array<LightBounds, 2> sides;
    node.next = {build(lights, order.first(middle), first_rank, depth + 1, sides[0]),
                 build(lights, order.subspan(middle), node.first_rank_on_right, depth + 1, sides[1])};
    for (size_t i = 0; i < 2; ++i) {
        const LightBounds& b = sides[i];
        node.branches[i] = {b.box.center(), dot(b.box.size(), b.box.size()) / 4,
                            b.axis,         b.cos_spread,
                            b.intensity,    sine_of(b.cos_spread),
                            b.cos_falloff,  node.next[i]};
    }
    bounds = merged(sides[0], sides[1]);
    const Vec3f apart = node.branches[0].center - node.branches[1].center;
    const bool alike = bounds.cos_spread > 0.99f &&
                       dot(apart, apart) < 0.01f * node.branches[0].radius_squared && order.size() == 2;
    node.fixed_chance = alike ? sides[0].intensity / bounds.intensity : -1;
    nodes_[index] = node;
    return int32_t(index);
}

LightTree::Fork LightTree::fork_at(Int node, const Vec3& point, const Vec3& normal) const {
    const RowPointers rows = rows_at(nodes_.data(), max(node, 0));
    const Vec4 links = load_rows(rows, 24);
    Fork fork{links.xyz.x, bits_as<Int>(links.xyz.y), bits_as<Int>(links.xyz.z), bits_as<Int>(links.w)};
    const Mask weighed = (node >= 0) & (fork.left_chance < 0);
    if (none(weighed)) return fork;
    const auto side = [&](int at) {
        return importance(load_rows(rows, at), load_rows(rows, at + 4), load_rows(rows, at + 8), point,
                          normal);
    };
    const Float left = side(0), both = left + side(12);
    assign(weighed, fork.left_chance, select(both > 0, left / both, 0.5f));
    return fork;
}

LightTree::Choice LightTree::choose(const Vec3& point, const Vec3& normal, Mask lanes, Float& u,
                                    UInt spare_bits) const {
    Int node = select(lanes, Int(root_), ~0);
    Float chance = indicator(lanes);
    Float resolution = 1;
    while (any(node >= 0)) {
        const Mask going = node >= 0;
        const Fork fork = fork_at(node, point, normal);
        Float rest = u;
        const Mask left = tehon::choose(fork.left_chance, rest);
        const Float step_chance = select(left, fork.left_chance, 1 - fork.left_chance);
        assign(going, node, select(left, fork.left, fork.right));
        assign(going, chance, chance * step_chance);
        assign(going, resolution, resolution * step_chance);
        assign(going, u, rest);
        // Each choice uses up bits of u. Before they run out, fresh ones take over.
        const Mask spent = going & (resolution < 0x1p-10f);
        if (none(spent)) continue;
        assign(spent, spare_bits, mix_bits(spare_bits + 1U));
        assign(spent, u, unit_float(spare_bits));
        assign(spent, resolution, 1);
    }
    return {node ^ ~0, chance};
}

Float LightTree::chance_of(Int light, const Vec3& point, const Vec3& normal, Mask lanes) const {
    const Int rank = gather(ranks_.data(), keep(lanes, light));
    Int node = select(lanes, Int(root_), ~0);
    Float chance = indicator(lanes);
    while (any(node >= 0)) {
        const Fork fork = fork_at(node, point, normal);
        const Mask left = rank < fork.first_rank_on_right;
        assign(node >= 0, chance, chance * select(left, fork.left_chance, 1 - fork.left_chance));
        assign(node >= 0, node, select(left, fork.left, fork.right));
    }
    return chance;
}

}  // namespace tehon
