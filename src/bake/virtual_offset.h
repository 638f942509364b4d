#pragma once

#include "surface/surface_reader.h"
#include "trace/tracer.h"

namespace tehon {

/// Where probes that sit inside geometry are captured from instead: just past the nearest back face
/// within `reach`. Other probes stay where they are.
Vec3 capture_points(const Scene& scene, const Tracer& tracer, const SurfaceReader& surfaces,
                    const Vec3& probes, Float reach, Mask lanes);

/// The 26 neighbours of a cell, in the order that Unity visits them.
std::vector<Vec3f> neighbour_directions();

}  // namespace tehon
