// Which hits on a triangle count.
#pragma once

#include "scene/scene.h"
#include "trace/hit.h"

namespace tehon {

/// Whether a ray of this kind can meet the object at all.
inline bool can_meet(const Object& object, RayKind kind) {
    if (kind == RayKind::kShaderShadow) return object.casts_shadows;
    return kind == RayKind::kScattered || kind == RayKind::kDeterministic || !object.shadows_only;
}

bool needs_hit_filter(const Scene& scene, const Instance& instance);

struct CandidateHit {
    uint32_t instance, triangle;
    Vec2f weights;  ///< Of the second and third corner.
    bool front;
    uint32_t ray_hash;
};

bool accepts_hit(const Scene& scene, RayKind kind, const CandidateHit& hit);

}  // namespace tehon
