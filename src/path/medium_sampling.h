// Where a path scatters in the medium, which way it goes on, and how much gets through.
#pragma once

#include "math/sobol.h"
#include "scene/scene.h"

namespace tehon {

struct Flight {
    Mask scatters;
    Float distance;  ///< Where it does.
    Vec3 weight;
};

/// Follows a ray from its origin to `end`. The colour channel that the distance is drawn for is picked by
/// `throughput`, and weighed against the other two (spectral MIS).
Flight sample_flight(const Medium& medium, const Ray& ray, Float end, const Vec3& throughput, Vec2 u);

/// Exact, unless the density is the user's function; then an unbiased estimate.
Vec3 estimate_transmittance(const Medium& medium, const Ray& ray, UInt seed = 0U);

/// The mean of `samples` such estimates, where one would not be exact.
Vec3 mean_transmittance(const Medium& medium, const Ray& ray, UInt seed, int samples);

/// A direction whose pdf is the phase function of its cosine to `ahead`.
Vec3 sample_phase(const Medium& medium, const Vec3& ahead, Vec2 u);

/// A shadow ray from a point along `ray` to a lamp, and the light that reaches the ray's origin if it is
/// clear.
struct LampConnection {
    Ray shadow;
    Vec3 radiance;
};

/// Picks a lamp by what it would give, and a point by the angle that the lamp sees (Kulla and Fajardo 2012).
LampConnection sample_lamps_along(const Scene& scene, const Ray& ray, Float end, Vec2 u);

}  // namespace tehon
