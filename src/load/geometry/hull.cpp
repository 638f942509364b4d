#include "load/geometry/hull.h"

#include <map>

#include "load/geometry/tangents.h"

namespace tehon {
namespace {

/// Split normals tear a hull open at hard edges, unless they are averaged over each position.
std::vector<Vec3f> push_directions(const Mesh& mesh, bool averaged) {
    std::vector<Vec3f> directions(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, directions.begin(), &Vertex::normal);
    if (!averaged) return directions;
    std::map<std::array<float, 3>, Vec3f> sums;
    const auto sum_at = [&](const Vertex& v) -> Vec3f& {
        return sums.try_emplace({v.position.x, v.position.y, v.position.z}, 0.f).first->second;
    };
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
        const std::array<Vec3d, 3> p = mesh.corners(t, Matrix());
        for (size_t c = 0; c < 3; ++c) {
            const Vertex& vertex = mesh.vertices[mesh.triangles[t][c]];
            sum_at(vertex) += vertex.normal * float(corner_angle(p[c], p[(c + 1) % 3], p[(c + 2) % 3]));
        }
    }
    std::ranges::transform(mesh.vertices, directions.begin(), sum_at);
    return directions;
}

/// Gives each flat face vertices of its own, with its normal, as an importer does.
Mesh with_normals(const Mesh& mesh) {
    Mesh result = mesh;
    for (size_t t = 0; t < mesh.triangles.size() && mesh.has_flat_vertices; ++t) {
        const Vec3d area = area_vector(mesh.corners(t, Matrix()));
        for (uint32_t& corner : result.triangles[t]) {
            if (!(mesh.vertices[corner].normal == Vec3f(0))) continue;
            result.vertices.emplace_back(mesh.vertices[corner]).normal =
                Vec3f(area / max(length(area), 1e-300));
            if (!mesh.extras.empty()) result.extras.push_back(mesh.extras[corner]);
            corner = uint32_t(result.vertices.size()) - 1;
        }
    }
    return result;
}

/// At the same depth, moved across the screen by `width` of its height.
Vec3 screen_push(const Outline& outline, const Camera& camera, const Vec3& position, const Vec3& normal,
                 Float width) {
    const Vec3 in_view(dot(normal, Vec3(camera.right)), dot(normal, Vec3(camera.up)),
                       dot(normal, Vec3(camera.forward)));
    const auto focal_x = float(camera.clip_from_view[0][0]), focal_y = float(camera.clip_from_view[1][1]);
    const Vec3 direction = normalize_or({in_view.x * focal_x, in_view.y * focal_y, 0}, Vec3(0));
    const Float depth = camera.orthographic ? Float(1) : abs(camera.view_depth(position));
    if (outline.thins_as_univrm) width *= saturate(1 - square(in_view.z)) * min(focal_y / depth, 1);
    const float aspect = float(camera.size.x) / float(camera.size.y);
    return (Vec3(camera.right) * (direction.x / (aspect * focal_x)) +
            Vec3(camera.up) * (direction.y / focal_y)) *
           (2 * width * depth);
}

Mesh make_hull(const Instance& instance, const Outline& outline, const Camera& camera) {
    Mesh hull = with_normals(*instance.mesh());
    const std::vector<Vec3f> directions = push_directions(hull, outline.averages_normals);
    const Affine world_from_object(instance.world_from_object()),
        object_from_world(inverse(instance.world_from_object())),
        for_normals(normal_matrix(instance.world_from_object()));
    const Float distance = length(Vec3f(instance.world_from_object().column(3)) - camera.position);
    const Float faded = outline.fade ? smoothstep(outline.fade->y, outline.fade->x, distance) : 1;
    for (size_t first = 0; first < hull.vertices.size(); first += kLanes) {
        const Mask lanes = lanes_below(int(hull.vertices.size() - first));
        Vec3 position(0), direction(0), uv(0);
        for_each_lane(lanes, [&](int lane) {
            const Vertex& vertex = hull.vertices[first + size_t(lane)];
            set_lane(position, lane, vertex.position);
            set_lane(direction, lane, directions[first + size_t(lane)]);
            set_lane(uv, lane, {vertex.u, vertex.v, 0});
        });
        const Float width = outline.width * faded *
                            outline.width_texture.sample({.uv = {{{uv.x, uv.y}, {uv.x, uv.y}}}}).xyz.y;
        const Vec3 normal = normalize_or(for_normals.vector(direction), Vec3(0));
        position +=
            outline.space == OutlineSpace::kObject
                ? normalize_or(direction, Vec3(0)) * width
                : object_from_world.vector(
                      outline.space == OutlineSpace::kWorld
                          ? normal * width
                          : screen_push(outline, camera, world_from_object.point(position), normal, width));
        for_each_lane(
            lanes, [&](int lane) { hull.vertices[first + size_t(lane)].position = lane_of(position, lane); });
    }
    for (Triangle& triangle : hull.triangles) std::swap(triangle[1], triangle[2]);
    hull.finish(Matrix());
    return hull;
}

CacheKey key_of_hull(const Instance& instance, const Outline& outline, const Camera& camera) {
    const TextureSlot& widths = outline.width_texture;
    CacheKey key("hull");
    key.hold(instance.prototype->mesh)
        .add(instance.world_from_object(), outline.width, outline.space, outline.averages_normals,
             outline.thins_as_univrm);
    key.hold(widths.texture)
        .hold(widths.animation)
        .add(widths.sampler, widths.per_u, widths.per_v, widths.offset);
    if (outline.fade) key.add(*outline.fade, camera.position);
    if (outline.space == OutlineSpace::kScreen)
        key.add(camera.view_from_world, camera.clip_from_view, camera.size);
    return key;
}

}  // namespace

void add_outlines(Scene& scene, Cache& cache) {
    std::map<int, int> hull_materials;
    std::vector<Instance> instances;
    for (const Instance& instance : scene.instances) {
        instances.push_back(instance);
        const std::optional<Outline> outline = scene.material_of(instance).outline;
        if (instance.field() || !outline || outline->width == 0) continue;
        if (hull_materials.try_emplace(instance.material(), int(scene.materials.size())).second) {
            Material& hull = scene.materials.emplace_back(Material(scene.material_of(instance)));
            hull.is_hull = true;
            hull.state.cull = Cull::kBack;
        }
        const auto hull = cache.get<Mesh>(key_of_hull(instance, *outline, scene.camera), [&] {
            return std::make_shared<Mesh>(make_hull(instance, *outline, scene.camera));
        });
        instances.push_back({scene.keep({.mesh = hull,
                                         .material = hull_materials[instance.material()],
                                         .object = instance.object(),
                                         .world_from_model = instance.world_from_object()})});
    }
    scene.instances = std::move(instances);
}

}  // namespace tehon
