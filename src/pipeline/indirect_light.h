// Where a fragment's indirect light comes from: a lightmap, its own probe, a volume, the ambient probe, or
// the path tracer.
#pragma once

#include "path/path_tracer.h"
#include "pipeline/fragment.h"
#include "pipeline/stage.h"

namespace tehon {

struct ProbeQuery {
    Vec3 position, normal, view;
    Int instance;
    Mask lanes;
    const Pixels* pixel;  ///< For the sampling noise; null at a vertex.
};

struct ProbeLight {
    Vec3 irradiance;  ///< Over pi, and linear.
    Vec4 occlusion;
    Mask is_outside_volume = false;
};

/// The stage must have a volume.
ProbeCube locate_probes(const Stage& stage, const ProbeQuery& query);
/// `in_place` stands in for the stage's volume, and has the same bricks.
ProbeLight sample_probes(const Stage& stage, const ProbeQuery& query, const ProbeVolume* in_place = nullptr);

/// Path-traces the light that arrives over the hemisphere of `normal`, or from all round if that is zero.
/// The lights that `arrive` is given add up to the integral over the directions.
void gather_light(const Stage& stage, PathTracer& tracer, const Fragment& fragment, const Vec3& normal,
                  const std::function<void(const Vec3& direction, const Vec3& light)>& arrive);

/// Without a volume, "mixed" leaves the constant and linear terms to the pixel. These are they.
Vec3 linear_bands(const Stage& stage, Int instance, Mask lanes, const Vec3& normal);

/// The visibility of each of the four mixed lights, as baked.
Vec4 shadow_mask(const Stage& stage, const Fragment& fragment);

class FragmentIndirectLight final : public IndirectLight {
public:
    /// `tracer` is needed only for exact probes and reflections.
    FragmentIndirectLight(const Stage& stage, Fragment& fragment, PathTracer* tracer)
        : stage_(stage), fragment_(fragment), tracer_(tracer) {}

    Vec3 diffuse() const override;
    Vec3 diffuse(const Vec3& normal) const override { return at_pixel(normal); }
    Mask comes_from_one_probe() const override;
    Vec3 linear_bands(const Vec3& normal) const override;
    Vec3 reflection(const Vec3& direction, Float roughness) const override;
    std::optional<Vec3> traced(Lobes lobes, Mask lanes) const override;

private:
    Vec3 at_pixel(const Vec3& normal) const;
    Mask lightmapped() const;
    Vec3 trace_from(const PathSource& source, Mask lanes, uint32_t salt) const;

    const Stage& stage_;
    Fragment& fragment_;
    PathTracer* tracer_;
    mutable std::optional<Vec3> diffuse_;
};

}  // namespace tehon
