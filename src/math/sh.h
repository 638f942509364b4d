// Spherical harmonics in Unity's order and scale, in which a probe evaluates to irradiance / pi.
#pragma once

#include <array>

#include "base/names.h"
#include "math/vector.h"

namespace tehon {

inline constexpr int kShTerms = 9;

/// Nine RGB coefficients. A uniform sky of radiance 1 is (1, 0, ..).
template <class T>
using ShOf = std::array<Vector3<T>, kShTerms>;
using Sh = ShOf<float>;

enum class ShBands { kL1, kL2 };
template <>
inline constexpr auto kNames<ShBands> = std::array{"l1", "l2"};

constexpr int term_count(ShBands bands) { return bands == ShBands::kL1 ? 4 : kShTerms; }

template <class T>
TEHON_INLINE std::array<T, kShTerms> sh_polynomials(const Vector3<T>& n) {
    return {T(1), n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3 * n.z * n.z - 1, n.x * n.z, n.x * n.x - n.y * n.y};
}

/// Coefficient i is kShFactors[i] times the integral of radiance times polynomial i. The factors hold
/// the basis's normalisation, squared, and the cosine lobe over pi.
inline constexpr std::array<float, kShTerms> kShFactors = {
    kInvPi / 4,       kInvPi / 2,      kInvPi / 2,       kInvPi / 2,      kInvPi * 15 / 16,
    kInvPi * 15 / 16, kInvPi * 5 / 64, kInvPi * 15 / 16, kInvPi * 15 / 64};

/// Not clamped: ringing can make it negative, as it does on a GPU.
template <class T>
TEHON_INLINE Vec3 evaluate_sh(const ShOf<T>& sh, const Vec3& normal, ShBands bands) {
    const auto polynomials = sh_polynomials(normal);
    Vec3 sum = sh[0];
    for (int i = 1; i < term_count(bands); ++i) sum = fma(Vec3(sh[i]), polynomials[i], sum);
    return sum;
}

/// Projects radiance, one direction at a time, in double precision.
class ShProjector {
public:
    /// `weighted_radiance` is the radiance from `direction` times the solid angle that it stands for.
    void add(const Vec3f& direction, const Vec3f& weighted_radiance) {
        const auto polynomials = sh_polynomials(Vec3d(direction));
        for (int i = 0; i < kShTerms; ++i) sums_[i] += Vec3d(weighted_radiance) * polynomials[i];
    }

    Sh result() const {
        Sh sh;
        for (int i = 0; i < kShTerms; ++i) sh[i] = Vec3f(sums_[i] * kShFactors[i]);
        return sh;
    }

private:
    ShOf<double> sums_{};
};

}  // namespace tehon
