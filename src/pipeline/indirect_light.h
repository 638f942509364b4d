// A fragment's indirect light, as its shading model asks for it: from its vertices, or from the providers.
#pragma once

#include "pipeline/fragment.h"
#include "pipeline/providers.h"
#include "shading/shading_point.h"

namespace tehon {

class FragmentIndirectLight final : public IndirectLight {
public:
    FragmentIndirectLight(const Providers& providers, Fragment& fragment, TermLog* log)
        : providers_(providers), fragment_(fragment), log_(log) {}

    Vec3 diffuse() const override;
    Vec3 diffuse(const Vec3& normal) const override;
    Mask comes_from_one_probe() const override {
        return providers_.irradiance().comes_from_one_probe(fragment_.surface);
    }
    Vec3 linear_bands(const Vec3& normal) const override {
        return providers_.baked.linear_bands(fragment_.surface.instance, fragment_.surface.valid, normal);
    }
    Vec3 reflection(const Vec3& direction, Float roughness) const override {
        return providers_.reflections->along(fragment_, direction, roughness);
    }
    std::optional<Vec3> traced(Lobes lobes, Mask lanes) const override {
        return lobes == Lobes::kGlossy ? providers_.reflections->through_bsdf(fragment_, lanes)
                                       : providers_.irradiance().through_bsdf(fragment_, lanes);
    }

private:
    const Providers& providers_;
    Fragment& fragment_;
    TermLog* log_;
    mutable std::optional<Vec3> diffuse_;
};

}  // namespace tehon
