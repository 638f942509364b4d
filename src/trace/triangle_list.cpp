// Each ray meets each plane once, and the point is then tested against the triangles in that plane.
#include "trace/hit_filter.h"
#include "trace/traced_corners.h"
#include "trace/triangle_index.h"

namespace tehon {
namespace {

/// dot(normal, p) + offset
struct Plane {
    Vec3f normal;
    float offset;

    TEHON_INLINE Float at(const Vec3& p) const {
        return fma(p.z, normal.z, fma(p.y, normal.y, fma(p.x, normal.x, offset)));
    }
};

using TriangleId = std::pair<int, int>;  ///< The instance, and the triangle in it.

class TriangleList final : public TriangleIndex {
public:
    TriangleList(const Scene& scene, std::span<const TriangleId> triangles) {
        // Measuring from the middle keeps a small scene precise when it is far from the origin.
        center_ = triangles.empty() ? Vec3f(0) : scene.bounds().center();
        for (const auto& [p, t] : triangles) {
            const Instance& instance = scene.instances[size_t(p)];
            const auto [a, b, c] = traced_corners(*instance.mesh(), Affine(instance.world_from_object()), t);
            add({Vec3d(a), Vec3d(b), Vec3d(c)}, p, t);
        }
    }

    Mask intersect(const Scene& /*scene*/, const Ray& ray, RayKind /*kind*/, bool /*coherent*/, Slack slack,
                   Hit& hit) const override {
        Float nearest = ray.far, second = kInfinity;
        Int found = -1;
        for_each_sheet(ray, [&](Float t, Int face) {
            second = min(max(t, nearest), second);
            assign(t < nearest, found, face);
            nearest = min(t, nearest);
        });
        hit.t = nearest;
        hit.instance = select(found < 0, found, found >> 16);
        hit.triangle = found & 0xffff;
        return (found >= 0) & (second - nearest <= slack.at(ray, nearest));
    }

    std::vector<Met> find_all(const Scene& /*scene*/, const Ray& ray, RayKind /*kind*/) const override {
        std::vector<Met> all;
        for_each_sheet(ray, [&](Float t, Int face) {
            for_each_lane(t < ray.far,
                          [&](int lane) { all.push_back({lane, face[lane] >> 16, face[lane] & 0xffff}); });
        });
        return all;
    }

    Mask occluded(const Scene& /*scene*/, const Ray& ray, RayKind /*kind*/,
                  bool /*coherent*/) const override {
        Float nearest = kInfinity;
        for_each_sheet(ray, [&](Float t, Int /*face*/) { nearest = min(t, nearest); });
        return nearest < ray.far;
    }

private:
    struct Face {
        Plane u, v;   ///< The barycentric weights, each raised by a margin.
        float limit;  ///< Of their sum.
        int id;

        /// Not negative inside the face.
        TEHON_INLINE Float depth_at(const Vec3& point) const {
            const Float along_u = u.at(point), along_v = v.at(point);
            return min(min(along_u, along_v), limit - (along_u + along_v));
        }
    };
    /// Faces of one instance, in one plane.
    struct Sheet {
        Plane plane;
        int faces;
    };

    /// `visit` is given the distance, which is infinite for a miss, and the last face that is met there.
    template <class Visit>
    TEHON_INLINE void for_each_sheet(const Ray& ray, Visit&& visit) const {
        const Vec3 origin = ray.origin - center_;
        const Face* face = faces_.data();
        for (const Sheet& sheet : sheets_) {
            const Float t = sheet.plane.at(ray.origin) / -dot(ray.direction, Vec3(sheet.plane.normal));
            const Vec3 point = fma(ray.direction, t, origin);
            Int found = face->id;
            Float deepest = face->depth_at(point);
            for (const Face* end = face++ + sheet.faces; face != end; ++face) {
                const Float depth = face->depth_at(point);
                assign(depth >= 0, found, face->id);
                deepest = max(depth, deepest);
            }
            visit(select((deepest >= 0) & (t > ray.near), t, kInfinity), found);
        }
    }

    void add(const std::array<Vec3d, 3>& corners, int instance, int triangle) {
        const Vec3d normal = area_vector(corners);
        if (dot(normal, normal) == 0) return;
        const Vec3d unit = normalize(normal);
        const Plane plane{Vec3f(unit), float(-dot(Vec3d(Vec3f(unit)), corners[0]))};
        if (sheets_.empty() || !(sheets_.back().plane.normal == plane.normal) ||
            sheets_.back().plane.offset != plane.offset || faces_.back().id >> 16 != instance) {
            sheets_.push_back({plane, 0});
        }
        ++sheets_.back().faces;

        // Each edge moves out by more than rounding can move a point, so that no ray slips between faces.
        const Vec3d extent = upper(abs(corners[0]), upper(abs(corners[1]), abs(corners[2])));
        const double slack = 0x1p-22 * max(max_component(extent), double{max_component(abs(center_))});
        const Vec3d per_u = cross(corners[2] - corners[0], normal) / dot(normal, normal);
        const Vec3d per_v = cross(normal, corners[1] - corners[0]) / dot(normal, normal);
        const auto weight = [&](const Vec3d& rate) {
            return Plane{Vec3f(rate), float(slack * length(rate) - dot(rate, corners[0] - Vec3d(center_)))};
        };
        const auto limit = float(1 + slack * (length(per_u) + length(per_v) + length(per_u + per_v)));
        faces_.push_back({weight(per_u), weight(per_v), limit, instance << 16 | triangle});
    }

    Vec3f center_;
    std::vector<Sheet> sheets_;
    std::vector<Face> faces_;
};

}  // namespace

std::unique_ptr<TriangleIndex> build_triangle_list(const Scene& scene) {
    std::vector<TriangleId> all;
    for (size_t p = 0; p < scene.instances.size(); ++p) {
        const Instance& instance = scene.instances[p];
        for (size_t t = 0; scene.traces_triangles_of(instance) && t < instance.mesh()->triangles.size(); ++t)
            all.emplace_back(p, t);
    }
    return std::make_unique<TriangleList>(scene, all);
}

std::unique_ptr<TriangleIndex> list_large_occluders(const Scene& scene) {
    constexpr size_t kMostTriangles = 48;
    const auto area_of = [](const Box& box) {
        return 2 * dot(box.size(), Vec3f(box.size().y, box.size().z, box.size().x));
    };
    // A smaller one would hide too few rays to pay for its test.
    const float least_area = 0.005f * area_of(scene.bounds());
    std::vector<std::pair<double, TriangleId>> large;
    for (size_t p = 0; p < scene.instances.size(); ++p) {
        const Instance& instance = scene.instances[p];
        if (!scene.traces_triangles_of(instance) || needs_hit_filter(scene, instance) ||
            area_of(instance.bounds()) < least_area)
            continue;
        const Matrix world_from_object = instance.world_from_object();
        for (size_t t = 0; t < instance.mesh()->triangles.size(); ++t) {
            const double area = length(area_vector(instance.mesh()->corners(t, world_from_object))) / 2;
            if (area > least_area) large.emplace_back(-area, TriangleId(p, t));
        }
    }
    std::ranges::sort(large);
    std::vector<TriangleId> chosen;
    for (size_t i = 0; i < min(large.size(), kMostTriangles); ++i) chosen.push_back(large[i].second);
    std::ranges::sort(chosen);
    return std::make_unique<TriangleList>(scene, chosen);
}

}  // namespace tehon
