#include "probes/brick_index.h"

#include <map>

namespace tehon {
namespace {

uint64_t key_of(const Vector3<int>& cell, int scale) {
    uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const int floored = (cell[axis] < 0 ? cell[axis] - (scale - 1) : cell[axis]) / scale;
        key = key << 21 | (uint64_t(floored) & 0x1fffff);
    }
    return key;
}

}  // namespace

BrickIndex::BrickIndex(const std::vector<Brick>& bricks) {
    std::map<int, Level> by_scale;
    for (size_t i = 0; i < bricks.size(); ++i) {
        const int scale = bricks[i].scale();
        by_scale[scale].scale = scale;
        by_scale[scale].bricks[key_of(bricks[i].position, scale)] = int(i);
    }
    for (auto& [scale, level] : by_scale) levels_.push_back(std::move(level));
}

int BrickIndex::find(const Vector3<int>& cell) const {
    for (const Level& level : levels_) {
        const auto found = level.bricks.find(key_of(cell, level.scale));
        if (found != level.bricks.end()) return found->second;
    }
    return -1;
}

}  // namespace tehon
