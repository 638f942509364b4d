#pragma once

#include "fog/air.h"

namespace tehon {
/// Runs the user's integrator, and answers what it asks of the medium and the lights.
FogColor integrate_custom_fog(const Scene& scene, Air& air, const FogRay& ray);
}  // namespace tehon
