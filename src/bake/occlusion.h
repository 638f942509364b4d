#pragma once

#include "path/light_transport.h"

namespace tehon {

/// How much of each mixed light a point sees, by the light's channel. Unused channels are 0.
std::array<float, 4> light_occlusion(const LightTransport& world, const Vec3f& point, UInt stream);

/// The share of the sky that reaches a point from each direction, in a scene taken to be grey, as
/// ProbeData::sky holds it.
Vec4f sky_occlusion(const LightTransport& world, const Vec3f& point, UInt stream, int samples);

}  // namespace tehon
