#pragma once

#include <unordered_map>

#include "scene/probe_data.h"

namespace tehon {

/// Finds the finest brick at a point, in a time that does not grow with the number of bricks.
class BrickIndex {
public:
    explicit BrickIndex(const std::vector<Brick>& bricks);

    /// `cell` is in edges of a level-0 brick. -1 if there is none.
    int find(const Vector3<int>& cell) const;

private:
    /// Only the levels that have bricks, finest first.
    struct Level {
        int scale;
        std::unordered_map<uint64_t, int> bricks;
    };
    std::vector<Level> levels_;
};

}  // namespace tehon
