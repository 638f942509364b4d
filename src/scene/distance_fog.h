// Unity's per-surface fog: MixFog.
#pragma once

#include "base/names.h"
#include "math/elementary.h"

namespace tehon {

enum class DistanceFogMode { kLinear, kExp, kExp2 };
template <>
inline constexpr auto kNames<DistanceFogMode> = std::array{"linear", "exp", "exp2"};

struct DistanceFog {
    DistanceFogMode mode = DistanceFogMode::kExp2;
    Vec3f color{0.5f};
    float start = 0, end = 300, density = 0.01f;

    /// What a vertex shader passes on, for a distance from the near plane.
    Float factor(Float distance) const {
        constexpr float kInverseRootOfLn2 = 1.2011224f;
        return mode == DistanceFogMode::kLinear ? saturate((end - distance) / (end - start))
                                                : density * kInverseRootOfLn2 * distance;
    }

    /// How much of the surface is left. Both exponential modes use the squared one's constant, so the plain
    /// one is thinner than its textbook form.
    Float clearness(Float factor) const {
        return mode == DistanceFogMode::kLinear
                   ? factor
                   : saturate(exp2(mode == DistanceFogMode::kExp ? -factor : -factor * factor));
    }

    Vec3 mix(const Vec3& surface, Float factor) const {
        return lerp(Vec3(color), surface, clearness(factor));
    }
};

/// The distance that ComputeFogFactor takes a clip-space z to mean.
inline Float fog_distance_of_clip_z(Float z, float near, float far, bool reversed_z) {
    return max(reversed_z ? far * (1 - z / near) : far * (z + near) / (far + near), 0);
}

}  // namespace tehon
