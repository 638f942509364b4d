#pragma once

#include "scene/convention.h"
#include "scene/mesh.h"

namespace tehon {

enum class Shape { kSphere, kCube, kPlane, kQuad };
template <>
inline constexpr auto kNames<Shape> = std::array{"sphere", "cube", "plane", "quad"};

/// The sphere and cube are 1 across. The plane is 10 by 10 and faces up. The quad is 1 by 1 and faces a
/// camera that is not rotated.
Mesh make_shape(Shape shape, const Axes& axes);

}  // namespace tehon
