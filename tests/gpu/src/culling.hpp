#pragma once

#include <vector>

#include "scene.hpp"

namespace gpu {

/// The points x for which dot(normal, x) + offset is not negative.
struct HalfSpace {
    Vec3 normal;
    float offset = 0;
};

/// What its half-spaces share: all of space, if it has none.
using Frustum = std::vector<HalfSpace>;

Frustum view_frustum(const Camera& camera, Size picture);

/// The sides of a cascade's box, widened by what the bias can move a caster. A spot light culls nothing.
Frustum caster_frustum(const Shadows& shadows, int tile);

bool may_touch(const Frustum& frustum, const Box& box);

}  // namespace gpu
