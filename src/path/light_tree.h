// Picks one of many lights by how much it may bring to a point (Conty Estevez and Kulla 2018).
#pragma once

#include <span>
#include <vector>

#include "math/geometry.h"

namespace tehon {

/// Where a group of lights is, and which way it shines.
struct LightBounds {
    Box box;
    Vec3f axis{0, 0, 1};
    float cos_spread = 1;   ///< Of the angle from the axis to the farthest normal.
    float cos_falloff = 0;  ///< Of the angle beyond a normal to which light reaches.
    float intensity = 0;    ///< The most that it sends in any direction.
};

class LightTree {
public:
    LightTree() = default;
    explicit LightTree(std::span<const LightBounds> lights);

    struct Choice {
        Int light;
        Float chance;  ///< 0 if no light can reach the point.
    };

    /// `normal` is zero where light is taken from all round. `u` is left fit for use again.
    Choice choose(const Vec3& point, const Vec3& normal, Mask lanes, Float& u, UInt spare_bits) const;
    Float chance_of(Int light, const Vec3& point, const Vec3& normal, Mask lanes) const;

private:
    /// Three rows of four words.
    struct Branch {
        Vec3f center;
        float radius_squared;
        Vec3f axis;
        float cos_spread;
        float intensity, sin_spread, cos_falloff;
        int32_t next;  ///< A node, or the complement of a light.
    };
    struct Node {
        std::array<Branch, 2> branches;
        /// If the two are too alike to tell apart, the chance of the first by intensity alone; else -1.
        float fixed_chance;
        int32_t first_rank_on_right;
        std::array<int32_t, 2> next;
    };
    struct Fork {
        Float left_chance;
        Int first_rank_on_right, left, right;
    };

    int32_t build(std::span<const LightBounds> lights, std::span<int32_t> order, int first_rank, int depth,
                  LightBounds& bounds);
    Fork fork_at(Int node, const Vec3& point, const Vec3& normal) const;

    std::vector<Node> nodes_;
    std::vector<int32_t> ranks_;  ///< Each light's place among the leaves, from left to right.
    int32_t root_ = ~0;
};

}  // namespace tehon
