#include "bake/virtual_offset.h"

namespace tehon {

std::vector<Vec3f> neighbour_directions() {
    std::vector<Vec3f> directions;
    for (int i = 0; i < 27; ++i) {
        const Vector3<int> step(i % 3 - 1, 1 - i / 9, i / 3 % 3 - 1);
        if (i != 13) directions.push_back(normalize(Vec3f(step)));
    }
    return directions;
}

Vec3 capture_points(const Scene& scene, const Tracer& tracer, const SurfaceReader& surfaces,
                    const Vec3& probes, Float reach, Mask lanes) {
    // Unity's defaults are for a reach of 0.2 m, and are scaled with it. Rays start a little behind the
    // probe, so that one lying on a surface sees it.
    const Float origin_bias = -0.005f * reach, geometry_bias = 0.05f * reach, tie = 0.00025f * reach;
    constexpr int kLeastBackFaces = 8;
    Int back_faces = 0;
    Float nearest = kInfinity, squareness = -1;
    Vec3 way_out(0);
    for (const Vec3f& direction : neighbour_directions()) {
        const Ray ray = Ray{fma(Vec3(direction), origin_bias, probes), direction, 0, reach}.only(lanes);
        Hit hit;
        Surface surface;
        tracer.intersect({&ray, 1}, RayKind::kScattered, false, {&hit, 1});
        const Float distance = surfaces.read_hit(ray, hit, surface);
        Mask back = surface.valid & !surface.front;
        for_each_lane(back, [&](int lane) {
            if (!scene.buries(hit.instance[lane], hit.triangle[lane])) back &= Int::iota() != lane;
        });
        back_faces += keep(back, Int(1));
        const Float facing = -dot(ray.direction, surface.face_normal);
        const Mask better =
            back & select(abs(distance - nearest) < tie, facing > squareness + 0.01f, distance < nearest);
        assign(better, nearest, distance);
        assign(better, squareness, facing);
        assign(better, way_out, ray.direction);
    }
    return select(back_faces >= kLeastBackFaces, fma(way_out, 1.05f * nearest + geometry_bias, probes),
                  probes);
}

}  // namespace tehon
