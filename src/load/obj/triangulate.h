#pragma once

#include <span>

#include "scene/mesh.h"

namespace tehon {

/// Sets `triangles` to n - 2 that cover the polygon in its own plane, with its winding.
void triangulate(std::span<const Vec3f> polygon, std::vector<Triangle>& triangles);

}  // namespace tehon
