#pragma once

#include "scene/scene.h"

namespace tehon {

/// A triangle's corners in the world, rounded as the BVH and the surface reader round them.
inline std::array<Vec3f, 3> traced_corners(const Mesh& mesh, const Affine& world_from_object, int triangle) {
    std::array<Vec3f, 3> corners;
    for (size_t i = 0; i < 3; ++i)
        corners[i] = world_from_object.point(mesh.vertices[mesh.triangles[size_t(triangle)][i]].position);
    return corners;
}

}  // namespace tehon
