// Two ways to find which triangle a ray meets.
#pragma once

#include <memory>

#include "scene/scene.h"
#include "trace/hit.h"

namespace tehon {

/// It serves any scene that has the same triangles in the same parts.
class TriangleIndex {
public:
    virtual ~TriangleIndex() = default;
    /// Sets the part, triangle and t. `coherent` says that the rays run close together.
    virtual void intersect(const Scene& scene, const Ray& ray, RayKind kind, bool coherent,
                           Hit& hit) const = 0;
    virtual Mask occluded(const Scene& scene, const Ray& ray, RayKind kind, bool coherent) const = 0;
};

/// A BVH on Embree.
std::unique_ptr<TriangleIndex> build_bvh(const Scene& scene);

/// Tests every triangle, which beats a BVH for a few dozen. No part may need a hit filter.
std::unique_ptr<TriangleIndex> build_triangle_list(const Scene& scene);

}  // namespace tehon
