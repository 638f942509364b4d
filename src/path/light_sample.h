#pragma once

#include "math/vector.h"

namespace tehon {

/// A direction toward a light, before anything is known of what lies between.
struct LightSample {
    Vec3 direction;
    Float distance;
    Vec3 weight;  ///< The radiance over the pdf.
    Float pdf;    ///< By solid angle. Infinite for a light that no ray can hit.
};

}  // namespace tehon
