// What a scene's meshes enclose.
#pragma once

#include "base/cache.h"
#include "scene/scene.h"

namespace tehon {

/// Sets Prototype::solid_volumes.
void measure_solids(Scene& scene, Cache& cache);

/// Sets Prototype::closes_a_body. A material that draws backs does not say whether it is on a leaf or a rock,
/// and a probe in the rock is buried. A shell that holds the camera or a lamp is a room, and no body. Returns
/// a hash of the choice, which a bake depends on.
uint64_t find_bodies(Scene& scene, Cache& cache);

}  // namespace tehon
