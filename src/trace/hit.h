#pragma once

#include "math/geometry.h"

namespace tehon {

/// What each ray of a packet met first.
struct Hit {
    Int part;      ///< -1 for nothing.
    Int triangle;  ///< -1 for a field.
    Vec3 field_normal;
    /// The distance, good enough for ordering. On a triangle it depends on the CPU, so the surface works it
    /// out anew.
    Float t;

    TEHON_INLINE Mask found() const { return part >= 0; }
};

/// What a ray is for decides what it can meet.
enum class RayKind {
    kCamera,        ///< Passes objects that only cast shadows.
    kCoverage,      ///< A camera ray that culls faces and meets every blended layer, as the rasteriser does.
    kScattered,     ///< Any later ray of a path. Meets everything.
    kShaderShadow,  ///< Free of noise: blended surfaces stop it where they are at least half opaque.
};

}  // namespace tehon
