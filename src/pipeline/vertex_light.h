// The part of a vertex stage that lights: probes and distance fog, where a pass has them at its vertices.
#pragma once

#include "pipeline/fragment.h"
#include "pipeline/pass.h"
#include "providers/baked_light.h"
#include "surface/triangles.h"

namespace tehon {

struct WorldVertex {
    Int instance;
    Vec3 position, normal;
    Float object_z;
};

VertexLight light_vertex(const Scene& scene, const BakedLight& baked, const Pass& pass,
                         const WorldVertex& vertex, Mask lanes);

/// Hands the fragments in `lanes` what their pass worked out at their triangles' corners.
void interpolate_light(const VertexProgram& program, const std::array<VertexLight, 3>& corners, Vec2 weights,
                       Mask lanes, Fragment& fragment);

}  // namespace tehon
