#pragma once

#include "scene/scene.h"

namespace tehon {

/// Bricks of the top level over all of the bounds, and finer ones whose centre is within half their
/// diagonal of a mesh or a field. Coarser bricks come first.
std::vector<Brick> place_bricks(const Scene& scene);

}  // namespace tehon
