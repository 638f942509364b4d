// Plain arrays as OSPRay's vector types. JSON arrays convert to them directly.
#pragma once

#include <ospray/ospray_cpp.h>

#include <array>
#include <cstdint>

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Triangle = std::array<std::uint32_t, 3>;
using Extent = std::array<int, 2>;

namespace ospray {
OSPTYPEFOR_SPECIALIZATION(Vec2, OSP_VEC2F);
OSPTYPEFOR_SPECIALIZATION(Vec3, OSP_VEC3F);
OSPTYPEFOR_SPECIALIZATION(Triangle, OSP_VEC3UI);
OSPTYPEFOR_SPECIALIZATION(Extent, OSP_VEC2I);
}  // namespace ospray
