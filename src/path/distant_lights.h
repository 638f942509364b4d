// Suns and the sky, as the path tracer samples them.
#pragma once

#include "path/light_sample.h"
#include "scene/scene.h"

namespace tehon {

LightSample sample_sun(const Light& sun, Vec2 u);
/// The pdf of a direction, which is 0 outside the disc. The radiance inside is this times sun_weight().
Float sun_pdf(const Light& sun, const Vec3& direction);
Vec3f sun_weight(const Light& sun);

/// Samples a panorama by brightness.
class SkySampler {
public:
    explicit SkySampler(const Environment& environment);

    /// An even sky is best left to the BSDF's own samples.
    bool is_useful() const { return !row_cdf_.empty(); }
    LightSample sample(Vec2 u) const;
    Float pdf(Vec2 uv) const;

private:
    const Environment& environment_;
    int width_ = 0, height_ = 0;
    std::vector<float> row_cdf_;      ///< height + 1 values from 0 to 1.
    std::vector<float> column_cdfs_;  ///< width + 1 for each row.
};

}  // namespace tehon
