// From a hit, rasterised or traced, to a Surface.
#pragma once

#include "scene/scene.h"
#include "surface/surface.h"
#include "trace/hit.h"

namespace tehon {

/// One triangle in each lane, in world space.
struct Triangles {
    Int instance;
    Int material;
    std::array<Vec3, 3> positions;
    std::array<Vec3, 3> normals;  ///< Of unit length, as a vertex shader leaves them.
    std::array<Vec2, 3> uvs;
    std::array<Float, 3> object_z;
    Vec3 front_normal;
    Float doubled_area;
    Float placement_error;
    Int index;

    /// Where a ray meets the plane: the weights of the second and third corner, and the distance.
    std::pair<Vec2, Float> crossing(const Ray& ray) const;
};

template <class T>
TEHON_INLINE T interpolate(const std::array<T, 3>& corners, Vec2 weights) {
    return corners[0] + ((corners[1] - corners[0]) * weights.x + (corners[2] - corners[0]) * weights.y);
}

class SurfaceReader {
public:
    /// Without `casts_rays`, surfaces get no ray_base or clearance.
    SurfaceReader(const Scene& scene, bool casts_rays);

    const Scene& scene() const { return scene_; }
    /// Whether any material has a texture, so that gradients are worth finding.
    bool has_textures() const { return has_textures_; }

    /// Some lane must be valid. The others repeat it.
    Triangles triangles(Int instance, Int triangle, Mask valid) const;

    bool outgrows_caches() const { return outgrows_caches_; }
    /// Starts fetching what read_hit() will need: the indices first, and a while later the vertices.
    void prefetch(const Hit& hit, bool vertices) const;

    /// Sets all but the material's inputs. `gradient` is that of the weights, or null.
    void read_geometry(const Triangles& triangles, Vec2 weights, const Gradient* gradient, Mask valid,
                       Mask front, Surface& surface, Float least_clearance = 0) const;
    /// The same for points of fields. It leaves lanes other than `lanes` alone.
    void read_field_geometry(Int instance, const Vec3& position, const Vec3& outward, Float clearance,
                             Mask lanes, Mask front, Surface& surface) const;
    void read_material(Surface& surface) const;

    /// All of the above for traced rays. Returns the distances, infinite where nothing was hit.
    Float read_hit(const Ray& ray, const Hit& hit, Surface& surface) const;

private:
    struct InstanceRecord {
        Affine world_from_object;
        Affine normal_from_object;  ///< Its fourth column holds the material, -1 for a mirror, and the
                                    ///< placement error.
        const Vertex* vertices;
        const Triangle* triangles;
        const VertexExtra* extras;
    };

    AffineOf<Float> matrices(Int instance, Affine InstanceRecord::* which) const;
    void find_face(Float handedness, Triangles& triangles) const;
    void find_ray_base(const Triangles& triangles, Vec2 weights, Float least_clearance,
                       Surface& surface) const;
    void find_bend(const Triangles& triangles, Surface& surface) const;
    void read_extras(const Triangles& triangles, Vec2 weights, const Gradient* gradient,
                     Surface& surface) const;

    const Scene& scene_;
    std::vector<InstanceRecord> instances_;
    // Shortcuts are chosen for the scene, never for a packet, so that no lane depends on its neighbours.
    bool casts_rays_, outgrows_caches_;
    bool has_transforms_ = false, has_normals_ = false, has_flat_faces_ = false, has_textures_ = false,
         has_extras_ = false;
};

}  // namespace tehon
