// Which instances are traced as copies of their triangles in the world, and which share one BVH.
#pragma once

#include <unordered_set>

#include "scene/scene.h"

namespace tehon {

class SharedMeshes {
public:
    SharedMeshes() = default;
    explicit SharedMeshes(const Scene& scene);

    /// An instance that shares its mesh is met in object space, with the rounding of the coordinates there:
    /// this is the largest of those, at the world's scale. It is 0 for one whose triangles are copied.
    float placement_error(const Instance& instance, const Matrix& world_from_object) const;

private:
    std::unordered_set<const Mesh*> meshes_;
};

}  // namespace tehon
