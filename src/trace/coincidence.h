// Surfaces that lie in one place: a decal on its wall, a glass on a table, water against its glass.
// Rounding would choose among them, so they are put in an order of their own.
#pragma once

#include "trace/triangle_index.h"

namespace tehon {

struct Coincidence {
    /// In the order that a ray meets them. A blended surface is on top, and glass touches what is opaque.
    /// Then a front hides a back, and what is later in the scene hides what is earlier, as in the rasteriser;
    /// but a lamp's light gets out either way.
    std::vector<Crossing> crossings;
    float clearance = 0;
};

/// Of two instances whose fronts coincide.
bool is_met_first(const Scene& scene, RayKind kind, int instance, int other);

/// Enough for any two of the scene's triangles.
Slack slack_of(const Scene& scene, const SharedMeshes& shared);

/// The nearest of the triangles that one lane's ray has met, and those that coincide with it.
Coincidence find_coincidence(const Scene& scene, const SharedMeshes& shared, const Ray& ray, RayKind kind,
                             int lane, std::span<const TriangleIndex::Met> met);

}  // namespace tehon
