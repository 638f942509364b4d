#pragma once

#include "scene/scene.h"

namespace tehon {

/// A triangle's corners in the world, rounded as the BVH and the surface reader round them.
inline std::array<Vec3f, 3> traced_corners(const Instance& instance, int triangle) {
    const Affine world_from_object(instance.world_from_object());
    std::array<Vec3f, 3> corners;
    for (size_t i = 0; i < 3; ++i)
        corners[i] = world_from_object.point(
            instance.mesh()->vertices[instance.mesh()->triangles[size_t(triangle)][i]].position);
    return corners;
}

}  // namespace tehon
