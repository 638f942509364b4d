// Where diffuse indirect light comes from: what was baked, or the path tracer.
#pragma once

#include <optional>

#include "providers/seen_point.h"

namespace tehon {

class IrradianceProvider {
public:
    struct Light {
        Vec3 irradiance;                 ///< Over pi, and linear.
        Mask is_outside_volume = false;  ///< Whether it wanted a probe that the volume does not have.
    };

    virtual ~IrradianceProvider() = default;

    virtual Light on_surface(const SeenPoint& point, const Vec3& normal) const = 0;
    /// Where that is the object's own probe or the ambient probe.
    virtual Mask comes_from_one_probe(const Surface& /*surface*/) const { return false; }
    /// All the light that a pbr material's broad lobes send to the eye, but for the direct light of real-time
    /// lights. Nothing, if the shader is to weigh the irradiance itself.
    virtual std::optional<Vec3> through_bsdf(const SeenPoint& /*point*/, Mask /*lanes*/) const { return {}; }

    /// The mean radiance from all round.
    virtual Vec3 in_air(const Vec3& position, Mask lanes, UInt stream) const = 0;
    virtual bool varies_in_air() const = 0;
};

}  // namespace tehon
