#pragma once

#include "scene/light.h"

namespace tehon {

/// A packet of points that want to know how much of one light reaches them.
struct ShadowQuery {
    Mask lanes;
    Vec3 position;  ///< Clear of the surface that it lies on, if any.
    Vec3 direction;
    Float distance;
    UInt stream;  ///< For exact shadows.
    Float visibility;
};

}  // namespace tehon
