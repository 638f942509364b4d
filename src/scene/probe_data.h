// Baked probes, laid out in bricks as Unity's Adaptive Probe Volumes are.
#pragma once

#include <vector>

#include "math/geometry.h"
#include "math/sh.h"

namespace tehon {

inline constexpr int kBrickProbes = 64;
inline constexpr size_t kMaxProbes = size_t{1} << 24;

enum class ProbeEncoding {
    kFloat,
    kApv,  ///< Bands 1 and 2 are ratios to c0, in bytes, and are interpolated as such.
};
template <>
inline constexpr auto kNames<ProbeEncoding> = std::array{"float", "apv"};

/// 4x4x4 probes, x fastest, round 3x3x3 cubes.
struct Brick {
    Vector3<int> position;  ///< In edges of a level-0 brick.
    int level;              ///< Each level is three times as large as the one before.

    int scale() const {
        int scale = 1;
        for (int i = 0; i < level; ++i) scale *= 3;
        return scale;
    }
    /// Where a probe is, in multiples of the finest spacing.
    Vector3<int> grid_point(int probe) const {
        return position * 3 + Vector3<int>(probe & 3, probe >> 2 & 3, probe >> 4) * scale();
    }
};

/// What is interpolated, as the GPU's textures return it.
struct Probe {
    Sh sh{};
    /// Bit o says that corner o is usable, in the cube whose low corner this is. A byte for each layer
    /// region.
    uint32_t cube_masks = ~0U;
    std::array<float, 4> occlusion{1, 1, 1, 1};
};

struct ProbeData {
    Vec3f origin{0};
    float spacing = 1;
    ProbeEncoding encoding = ProbeEncoding::kFloat;
    std::vector<Brick> bricks;
    std::vector<Probe> probes;  ///< kBrickProbes for each brick.

    Vec3f position_of(const Vector3<int>& grid_point) const {
        return Vec3f(Vec3d(origin) + Vec3d(grid_point) * spacing);
    }
};

}  // namespace tehon
