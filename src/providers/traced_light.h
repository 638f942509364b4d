// Indirect light as the path tracer finds it, for exact probes and reflections.
#pragma once

#include "providers/irradiance_provider.h"
#include "providers/reflection_provider.h"
#include "providers/traced_scene.h"

namespace tehon {

/// Path-traces the light that arrives over the hemisphere of `normal`, or from all round if that is zero.
/// The lights that `arrive` is given add up to the integral over the directions.
void gather_light(const TracedScene& traced, const SeenPoint& point, const Vec3& normal,
                  const std::function<void(const Vec3& direction, const Vec3& light)>& arrive);

std::unique_ptr<IrradianceProvider> exact_irradiance(const TracedScene& traced);
std::unique_ptr<ReflectionProvider> exact_reflections(const TracedScene& traced, Cache& cache);

}  // namespace tehon
