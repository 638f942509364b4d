#pragma once

#include "scene.hpp"

namespace gpu {

/// Static batching: each long run of meshes with one material becomes one mesh in world space.
/// The triangles keep their order, and so the picture stays the same.
void batch_objects(Scene& scene);

}  // namespace gpu
