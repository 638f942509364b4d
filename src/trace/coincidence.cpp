#include "trace/coincidence.h"

#include "trace/clearance.h"
#include "trace/traced_corners.h"

namespace tehon {
namespace {

/// Of the angle between two planes that count as parallel. Small triangles far out are this uncertain.
constexpr double kParallelCosine = 0.999;

struct Candidate {
    Crossing crossing;
    std::array<Vec3f, 3> corners;
    Vec3d normal;
    double cosine, t;
    float clearance;

    /// A ray along an edge meets the triangles on both sides of it.
    bool continues(const Candidate& other) const {
        return crossing.instance == other.crossing.instance && crossing.front == other.crossing.front &&
               std::ranges::find_first_of(corners, other.corners) != corners.end();
    }
};

Candidate measure(const Instance& instance, const SharedMeshes& shared, const TriangleIndex::Met& met,
                  const Ray& ray) {
    const Matrix world_from_object = instance.world_from_object();
    const std::array<Vec3f, 3> c = traced_corners(*instance.mesh(), Affine(world_from_object), met.triangle);
    const Vec3d area = area_vector({Vec3d(c[0]), Vec3d(c[1]), Vec3d(c[2])}), normal = normalize(area);
    const Vec3d origin(lane_of(ray.origin, met.lane)), direction(lane_of(ray.direction, met.lane));
    const double cosine = dot(direction, normal), t = dot(Vec3d(c[0]) - origin, normal) / cosine;
    const Float clearance =
        clearance_at({c[0], c[1], c[2]}, Vec3f(normal), float(length(area)), Vec3f(fma(direction, t, origin)),
                     shared.placement_error(instance, world_from_object));
    return {{met.instance, met.triangle, (cosine < 0) != (world_from_object.determinant() < 0)},
            c,
            normal,
            abs(cosine),
            t,
            clearance[0]};
}

auto precedence(const Scene& scene, RayKind kind, const Crossing& crossing) {
    const Instance& instance = scene.instances[size_t(crossing.instance)];
    const Material& material = scene.material_of(instance);
    const bool is_on_top =
        kind == RayKind::kCoverage ? scene.blends(material) : material.alpha_mode == AlphaMode::kBlend;
    const bool lights_the_scene =
        kind == RayKind::kScattered && material.emits_from(crossing.front) && !material.transmits();
    return std::tuple(!is_on_top, is_on_top ? -material.queue_from(kTransparentQueue) : 0, !lights_the_scene,
                      material.transmits(), !material.is_solid(), instance.solid_volume(crossing.triangle),
                      !crossing.front, -crossing.instance, -crossing.triangle);
}

}  // namespace

bool is_met_first(const Scene& scene, RayKind kind, int instance, int other) {
    return precedence(scene, kind, {instance, 0, true}) < precedence(scene, kind, {other, 0, true});
}

Slack slack_of(const Scene& scene, const SharedMeshes& shared) {
    float most = 0;
    for (const Instance& instance : scene.instances) {
        if (!scene.traces_triangles_of(instance)) continue;
        const Matrix world_from_object = instance.world_from_object();
        most = max(most, instance.mesh()->bounds.transformed(world_from_object).reach() +
                             shared.placement_error(instance, world_from_object));
    }
    // A grazing ray stretches the gap. Rounding uses a tenth of the clearance, so this holds to a fifth of a
    // degree.
    constexpr float kStretch = 32;
    return {kStretch * kRounding * most};
}

Coincidence find_coincidence(const Scene& scene, const SharedMeshes& shared, const Ray& ray, RayKind kind,
                             int lane, std::span<const TriangleIndex::Met> met) {
    std::vector<Candidate> candidates;
    for (const TriangleIndex::Met& one : met) {
        if (one.lane != lane) continue;
        const Candidate c = measure(scene.instances[size_t(one.instance)], shared, one, ray);
        if (std::isfinite(c.t)) candidates.push_back(c);
    }
    if (candidates.empty()) return {};
    std::ranges::sort(candidates, {},
                      [&](const Candidate& c) { return precedence(scene, kind, c.crossing); });
    const Candidate nearest = std::ranges::min(candidates, {}, &Candidate::t);
    std::erase_if(candidates, [&](const Candidate& c) {
        return abs(dot(c.normal, nearest.normal)) < kParallelCosine ||
               (c.t - nearest.t) * nearest.cosine > max(c.clearance, nearest.clearance);
    });
    Coincidence found;
    for (auto c = candidates.begin(); c != candidates.end(); ++c) {
        if (std::any_of(candidates.begin(), c, [&](const Candidate& other) { return c->continues(other); }))
            continue;
        found.crossings.push_back(c->crossing);
        // Once for the gap between the surfaces, and once to be clear of the last.
        found.clearance = max(found.clearance, 2 * c->clearance);
    }
    return found;
}

}  // namespace tehon
