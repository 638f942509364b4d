// What every fog integrator is given, and what it gives back.
#pragma once

#include <span>

#include "math/sobol.h"
#include "scene/scene.h"

namespace tehon {

/// The pixel becomes light + transmittance * what was there.
struct FogColor {
    Vec3 light{0};
    Vec3 transmittance{1};
    Float shadowed = 0;  ///< Above 0 if any sample was in shadow.
};

/// A packet of the fog buffer's pixels.
struct FogRay {
    Ray ray;             ///< `far` is at the far plane.
    Float hit_distance;  ///< To the opaque surface; infinite for the sky.
    Vector2<Int> pixel;
};

/// Points in the air, and how much of a light reaches each.
struct AirSample {
    Vec3 position;
    Mask lanes;
    Float visibility;
};

/// What the fog needs of the rest of the scene.
class Air {
public:
    virtual ~Air() = default;
    /// Leaves the visibility alone if light number `light` casts no shadows.
    virtual void find_shadows(int light, std::span<AirSample> samples) = 0;
    /// The mean radiance from all round.
    virtual Vec3 ambient(const Vec3& position, Mask lanes) = 0;
    virtual bool ambient_varies() const = 0;
};

/// Where in its step each pixel takes its samples, from 0 to 1.
Float offset_in_step(const Fog& fog, const Vector2<Int>& pixel, float without_noise);

/// A sample's own random numbers. They go by its position, so that they do not depend on which steps its
/// neighbours skip.
inline UInt stream_at(UInt stream, const Vec3& position) {
    return mix_bits(stream + bits_as<UInt>(position.x + position.y + position.z));
}

}  // namespace tehon
