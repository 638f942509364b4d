#pragma once

#include "base/progress.h"
#include "path/light_transport.h"

namespace tehon {

/// Bakes the scene's probe volume with the path tracer.
ProbeData bake_probes(const LightTransport& world, const ProgressCallback& progress);

}  // namespace tehon
