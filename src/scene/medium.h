// The participating medium that stepped fog approximates and the path tracer follows.
#pragma once

#include <optional>

#include "base/names.h"
#include "jit/kernel.h"
#include "math/elementary.h"
#include "math/geometry.h"

namespace tehon {

enum class Phase { kHenyeyGreenstein, kIsotropic, kRayleigh };
template <>
inline constexpr auto kNames<Phase> = std::array{"henyey-greenstein", "isotropic", "rayleigh"};

struct Medium {
    /// Per unit of length, where the density is 1.
    Vec3f scattering{0}, absorption{0};
    Phase phase_function = Phase::kHenyeyGreenstein;
    float anisotropy = 0;
    /// The medium fills the part of `bounds` within `range` of `center`, which is the camera.
    Box bounds{Vec3f(-kInfinity), Vec3f(kInfinity)};
    Vec3f center{0};
    float range = 0;

    Vec3f extinction() const { return scattering + absorption; }

    /// The part of a ray, from its origin to `end`, that is in the medium.
    TEHON_INLINE Span span(const Vec3& origin, const Vec3& direction, Float end) const {
        return span_in_box(bounds, origin, direction)
            .within(span_in_ball(range, origin - center, direction))
            .within({0, end});
    }

    Vec3 transmittance(const Vec3& origin, const Vec3& direction, Float end) const {
        const Span inside = span(origin, direction, end);
        return exp(Vec3(-extinction()) * max(inside.leave - inside.enter, 0));
    }

    /// `cosine` is 1 for light that goes straight on. Integrates to 1 over the sphere.
    TEHON_INLINE Float phase(Float cosine) const {
        if (phase_function == Phase::kRayleigh) return fma(cosine, cosine, 1) * (3 / (16 * kPi));
        const float g = anisotropy;
        // 1 + g^2 - 2 g cosine, in a form that stays positive as g nears 1.
        const Float base =
            fma(2 * abs(g), max(1 - (g < 0 ? -cosine : cosine), 0), (1 - abs(g)) * (1 - abs(g)));
        return (1 - g * g) / (4 * kPi) / (base * sqrt(base));
    }
};

}  // namespace tehon
