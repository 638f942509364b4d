#pragma once

#include "scene/texture_slot.h"

namespace tehon {

/// A point on a mesh or a field, with its material's inputs. Both modes shade these.
struct Surface {
    Mask valid;
    Mask front;  ///< Whether it is seen from its front.
    Int instance;
    Int triangle;  ///< -1 on a field.
    Int material;

    Vec3 position;
    Vec3 face_normal;    ///< Of unit length, on the side that is seen.
    Vec3 raw_normal;     ///< As interpolated: short, and never turned round.
    Vec3 smooth_normal;  ///< Of unit length, on the side that is seen, before normal mapping.
    Vec3 normal;         ///< The same after normal mapping.
    Vec4 tangent;
    TextureCoordinates coordinates;
    Vec4 vertex_color;

    /// Rays start at `ray_base`, `clearance` along the face normal to either side.
    Vec3 ray_base;
    Float clearance;
    /// The sine of the most that the face's smooth normals turn away from it, and about how long it is.
    Float bend, facet_size;

    Vec3 color;
    Float alpha;
    Vec3 emission;  ///< Zero from a back that is culled.
    /// Set only for Unity's lit materials, and fields with a PostEffect.
    struct {
        Vec3 specular;
        Float metallic, smoothness, occlusion;
    } lit;

    TEHON_INLINE Vec3 ray_origin(const Vec3& direction) const {
        return fma(face_normal, copysign(clearance, dot(face_normal, direction)), ray_base);
    }
    /// A short ray that meets the surface again along `direction`, and whatever lies in the same place.
    Ray probe(const Vec3& direction) const {
        const Float reach = 64 * clearance;
        return {fma(direction, -reach, ray_base), direction, 0, 2 * reach};
    }
};

}  // namespace tehon
