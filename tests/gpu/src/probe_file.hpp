#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "geometry.hpp"

namespace gpu {

struct Brick {
    std::array<std::int32_t, 3> position{};  ///< in edges of a level-0 brick
    std::int32_t level = 0;

    int cells_across() const { return std::lround(std::pow(3, level)); }
};

/// A probe as the file holds it.
struct StoredProbe {
    std::array<Vec3, 9> sh{};
    std::array<std::uint8_t, 4> masks{};  ///< one for each layer region
    std::array<float, 4> occlusion{};
};

struct ProbeFile {
    Vec3 origin;
    float spacing = 1;
    bool apv = false;
    Box cells{{}, {}};  ///< round all the bricks, in edges of a level-0 brick
    std::vector<Brick> bricks;
    std::vector<StoredProbe> probes;  ///< 4 by 4 by 4 for each brick, x fastest
};

/// Reads a .probes file with no layer regions and no sky occlusion. Its hash is not checked.
ProbeFile load_probes(const std::filesystem::path& path);

}  // namespace gpu
