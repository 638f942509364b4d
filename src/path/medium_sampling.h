// Where a path scatters in the medium, and which way it goes on.
#pragma once

#include "math/sobol.h"
#include "scene/medium.h"

namespace tehon {

struct Flight {
    Mask scatters;
    Float distance;  ///< Where it does.
    Vec3 weight;
};

/// Follows a ray from its origin to `end`. The colour channel that the distance is drawn for is picked by
/// `throughput`, and weighed against the other two (spectral MIS).
Flight sample_flight(const Medium& medium, const Ray& ray, Float end, const Vec3& throughput, Vec2 u);

/// A direction whose pdf is the phase function of its cosine to `ahead`.
Vec3 sample_phase(const Medium& medium, const Vec3& ahead, Vec2 u);

}  // namespace tehon
