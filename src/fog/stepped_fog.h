// Fog as a full-screen pass computes it: a fixed number of steps along each pixel's ray.
#pragma once

#include <functional>
#include <span>

#include "scene/scene.h"

namespace tehon {

/// A packet of pixels, and their fog. The pixel becomes light + transmittance * what was there.
struct FogRay {
    Ray ray;             ///< `far` is at the far plane.
    Float hit_distance;  ///< To the opaque surface; infinite for the sky.
    Vector2<Int> pixel;

    Vec3 light;
    Vec3 transmittance;
    Mask crosses_shadow_edge;
};

/// Points in the air, all along one packet's rays, and how much of a light reaches each.
struct AirSample {
    Vec3 position;
    Incidence incidence;
    Mask lanes;
    Float visibility;
};

/// Sets the visibility of light number `light`.
using AirVisibility = std::function<void(int light, const FogRay& ray, std::span<AirSample> samples)>;

void march_fog(const Scene& scene, const AirVisibility& visibility, FogRay& ray);

/// Where in its step each pixel takes its samples, from 0 to 1.
Float interleaved_gradient_noise(Vec2 pixel_center);
Float bayer_offset(const Vector2<Int>& pixel);

}  // namespace tehon
