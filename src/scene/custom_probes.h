// The user's own probe representation. scene/custom_probes.hlsl is the other side of this.
#pragma once

#include "jit/kernel.h"

namespace tehon {
inline constexpr int kMaxProbeValues = 64;
/// Each probe's samples are held in memory for the encoder.
inline constexpr int kMaxEncodedSamples = 1 << 14;

struct ProbeSample {
    Vec3f direction;
    Vec3f light;  ///< The radiance times the solid angle that it stands for.
};

class CustomProbes {
public:
    using Values = std::array<Vec3, kMaxProbeValues>;

    static Harness harness(Language language);
    /// Fails unless PROBE_VALUES is within the limit.
    explicit CustomProbes(Kernel kernel);

    const Kernel& kernel() const { return kernel_; }
    size_t value_count() const { return value_count_; }

    /// A probe in each lane.
    Values encode(std::span<const std::vector<ProbeSample>> probes) const;
    /// Irradiance over pi. `value(i)` gives each of the blended values.
    Vec3 evaluate(const std::function<Vec3(size_t)>& value, const Vec3& normal, Mask lanes) const;

private:
    Kernel kernel_;
    size_t value_count_;
};
}  // namespace tehon
