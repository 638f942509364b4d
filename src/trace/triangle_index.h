// Two ways to find which triangle a ray meets.
#pragma once

#include <memory>

#include "scene/scene.h"
#include "trace/hit.h"
#include "trace/shared_meshes.h"

namespace tehon {

/// How far apart along a ray two surfaces may be, at the most, and yet coincide.
struct Slack {
    float of_scene;
    /// It is also at most this share of the coordinates of the ray and its hit, so that one vast triangle
    /// does not make a suspect of every detail in the scene.
    static constexpr float kOfReach = 0x1p-10f;

    template <class T>
    TEHON_INLINE T at(T origin_reach, T t) const {
        return min((origin_reach + t) * kOfReach, T(of_scene));
    }
    TEHON_INLINE Float at(const Ray& ray, Float t) const { return at(max_component(abs(ray.origin)), t); }
};

/// It serves any scene that has the same triangles in the same instances.
class TriangleIndex {
public:
    struct Met {
        int lane, instance, triangle;
    };

    virtual ~TriangleIndex() = default;
    /// Sets the instance, triangle and t. `coherent` says that the rays run close together. Returns the lanes
    /// that meet a second triangle within the slack of the first.
    virtual Mask intersect(const Scene& scene, const Ray& ray, RayKind kind, bool coherent, Slack slack,
                           Hit& hit) const = 0;
    /// Every triangle on each ray, in no order.
    virtual std::vector<Met> find_all(const Scene& scene, const Ray& ray, RayKind kind) const = 0;
    virtual Mask occluded(const Scene& scene, const Ray& ray, RayKind kind, bool coherent) const = 0;
};

/// A BVH on Embree.
std::unique_ptr<TriangleIndex> build_bvh(const Scene& scene, const SharedMeshes& shared);

/// Tests every triangle, which beats a BVH for a few dozen. No instance may need a hit filter.
std::unique_ptr<TriangleIndex> build_triangle_list(const Scene& scene);

/// A list of the few walls and roofs that stop most rays to the sun and the sky indoors. It serves only
/// occluded(), which then need not search the BVH for those rays.
std::unique_ptr<TriangleIndex> list_large_occluders(const Scene& scene);

}  // namespace tehon
