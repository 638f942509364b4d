// Where a fragment's indirect light comes from: the ambient probe, a volume, or the path tracer.
#pragma once

#include "path/path_tracer.h"
#include "pipeline/fragment.h"
#include "pipeline/stage.h"

namespace tehon {

/// Does what a vertex shader would, if the scene evaluates its probes there.
void light_vertices(const Stage& stage, const Triangles& triangles, Vec2 weights, Fragment& fragment);

class FragmentIndirectLight final : public IndirectLight {
public:
    /// `tracer` is needed only for exact probes.
    FragmentIndirectLight(const Stage& stage, const Fragment& fragment, PathTracer* tracer)
        : stage_(stage), fragment_(fragment), tracer_(tracer) {}

    Vec3 diffuse() const override;
    Vec3 diffuse(const Vec3& normal) const override;
    Vec3 reflection(const Vec3& direction, Float roughness) const override;

private:
    Vec3 trace_irradiance(const Vec3& normal) const;

    const Stage& stage_;
    const Fragment& fragment_;
    PathTracer* tracer_;
    mutable std::optional<Vec3> diffuse_;
};

}  // namespace tehon
