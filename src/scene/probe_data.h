// Baked probes, laid out in bricks as Unity's Adaptive Probe Volumes are.
#pragma once

#include <vector>

#include "math/geometry.h"
#include "math/sh.h"

namespace tehon {

inline constexpr int kBrickProbes = 64;
inline constexpr size_t kMaxProbes = size_t{1} << 24;

inline constexpr int kMaxBrickLevel = 7, kMaxBrickCoordinate = 1 << 20;

/// Sky occlusion is in the orthonormal basis, whose first two bands have these factors.
inline constexpr float kSkyBand0 = 0.28209479f, kSkyBand1 = 0.48860251f;

/// From a cube's low probe to its corner o, which is offset by bits 0, 1 and 2 of o along x, y and z.
constexpr int corner_offset(int o) { return (o & 1) + (o >> 1 & 1) * 4 + (o >> 2) * 16; }
constexpr bool starts_cube(size_t probe) {
    return (probe & 3) != 3 && (probe >> 2 & 3) != 3 && (probe >> 4 & 3) != 3;
}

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
    /// Bit o says that corner o is usable, in the cube whose low corner this is. A byte for each region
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
    /// The rendering layers that each byte of the cube masks is for. Empty if there is one for all.
    std::vector<uint32_t> regions;
    // Each is empty, or has one entry for each probe.
    std::vector<Vec4f> sky;  ///< The first band's three terms, then the constant one.
    std::vector<uint8_t> sky_directions;
    /// What the user's own representation holds: custom_count() colours for each probe.
    std::vector<Vec4f> custom;

    size_t custom_count() const { return custom.empty() ? 0 : custom.size() / probes.size(); }

    Vec3f position_of_probe(size_t probe) const {
        return position_of(bricks[probe / kBrickProbes].grid_point(int(probe % kBrickProbes)));
    }
    /// In any region.
    bool is_usable(size_t probe) const {
        const int corner =
            ((probe & 3) == 3 ? 1 : 0) + ((probe >> 2 & 3) == 3 ? 2 : 0) + ((probe >> 4 & 3) == 3 ? 4 : 0);
        return (probes[probe - size_t(corner_offset(corner))].cube_masks & 0x01010101U << corner) != 0;
    }

    Vec3f position_of(const Vector3<int>& grid_point) const {
        return Vec3f(Vec3d(origin) + Vec3d(grid_point) * spacing);
    }
};

}  // namespace tehon
