#pragma once

#include "scene.hpp"

namespace gpu {

/// By render queue; within one, opaque meshes, cut-outs, fields and blended surfaces; then, for those that
/// are blended or in a transparent queue, from far to near. Objects of equal rank keep the order of the file.
void sort_for_drawing(Scene& scene);

}  // namespace gpu
