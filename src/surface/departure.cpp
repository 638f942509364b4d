#include "surface/departure.h"

namespace tehon {

Departure pass_own_facets(const Tracer& tracer, const SurfaceReader& surfaces, const Surface& surface,
                          const Ray& from) {
    constexpr int kMostFacets = 6;
    const std::vector<Instance>& instances = surfaces.scene().instances;
    Departure found{from.origin, false};
    Ray ray = from;
    // How many facets the ray is under. One that dives into its own face need not be traced to it.
    Int depth = keep(dot(ray.direction, surface.face_normal) < 0, Int(1));
    ray.origin = surface.ray_origin(ray.direction);
    for (int facets = 0; facets < kMostFacets && any(ray.active()); ++facets) {
        Hit hit;
        tracer.intersect_triangles(ray, RayKind::kDeterministic, false, hit);
        if (none(hit.found())) break;
        const Triangles triangles = surfaces.triangles(hit.instance, hit.triangle, hit.found());
        const auto [weights, distance] = triangles.crossing(ray);
        Surface met;
        surfaces.read_geometry(triangles, weights, hit.found(), surface.front, met, hit.clearance);
        const Mask enters = dot(ray.direction, met.face_normal) < 0;
        Mask passes = hit.found() & (enters | (depth > 0)) & (dot(met.smooth_normal, ray.direction) > 0) &
                      (dot(met.smooth_normal, surface.smooth_normal) > 0);
        for_each_lane(passes & (hit.instance != surface.instance), [&](int lane) {
            if (instances[size_t(hit.instance[lane])].object() !=
                instances[size_t(surface.instance[lane])].object())
                passes &= Int::iota() != lane;
        });
        depth += select(enters, Int(1), -1);
        ray = Ray{met.ray_origin(ray.direction), ray.direction, 0, ray.far - distance}.only(passes);
        assign(passes & (depth == 0), found.origin, ray.origin);
        found.is_moved |= passes & (depth == 0);
    }
    return found;
}

}  // namespace tehon
