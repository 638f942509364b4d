// Fog as a full-screen pass computes it: a fixed number of steps along each pixel's ray.
#pragma once

#include "fog/air.h"
#include "math/term_log.h"

namespace tehon {

/// What the pass writes to its buffer. For `accumulate`, the transmittance is 1 - W, unclamped.
FogColor march_fog(const Scene& scene, Air& air, const FogRay& ray, TermLog* log = nullptr);

/// From the buffer's values to those that are laid over the scene.
FogColor blended(const Fog& fog, FogColor buffer);

}  // namespace tehon
