#include "load/geometry/tangents.h"

#include <map>

namespace tehon {

double corner_angle(const Vec3d& corner, const Vec3d& next, const Vec3d& previous) {
    return std::atan2(length(cross(next - corner, previous - corner)), dot(next - corner, previous - corner));
}

Mesh with_tangents(const Mesh& mesh, int uv_set) {
    Mesh result{.has_tangents = true, .has_srgb_colors = mesh.has_srgb_colors};
    const auto extra_of = [&](uint32_t i) { return mesh.extras.empty() ? VertexExtra{} : mesh.extras[i]; };
    const auto uv_of = [&](uint32_t i) {
        return uv_set == 0 ? Vec2f{mesh.vertices[i].u, mesh.vertices[i].v} : extra_of(i).second_uv;
    };
    std::map<std::array<float, 9>, Vec3d> sums;
    std::vector<const Vec3d*> sum_of;
    std::vector<std::array<int, 2>> copies(mesh.vertices.size(), {-1, -1});
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
        const Triangle& corners = mesh.triangles[t];
        const std::array<Vec3d, 3> p = mesh.corners(t, Matrix());
        const Vec2f a = uv_of(corners[1]) - uv_of(corners[0]), b = uv_of(corners[2]) - uv_of(corners[0]);
        const float sign = cross(a, b) < 0 ? -1 : 1;
        const Vec3d along_u = ((p[1] - p[0]) * b.y - (p[2] - p[0]) * a.y) * sign;
        Triangle& made = result.triangles.emplace_back();
        for (size_t c = 0; c < 3; ++c) {
            const Vertex& vertex = mesh.vertices[corners[c]];
            const bool is_flat = vertex.normal == Vec3f(0);
            const Vec3f n = is_flat ? Vec3f(area_vector(p)) : vertex.normal;
            const Vec2f uv = uv_of(corners[c]);
            Vec3d& sum = sums.try_emplace({vertex.position.x, vertex.position.y, vertex.position.z, n.x, n.y,
                                           n.z, uv.x, uv.y, sign},
                                          0)
                             .first->second;
            const Vec3d in_plane = cross(cross(Vec3d(n), along_u), Vec3d(n));
            if (length(in_plane) > 0)
                sum += normalize(in_plane) * corner_angle(p[c], p[(c + 1) % 3], p[(c + 2) % 3]);

            int& copy = copies[corners[c]][sign < 0 ? 1 : 0];
            if (copy < 0 || is_flat) {
                copy = int(result.vertices.size());
                result.vertices.push_back(vertex);
                result.extras.push_back(extra_of(corners[c]));
                result.extras.back().tangent.w = sign;
                sum_of.push_back(&sum);
            }
            made[c] = uint32_t(copy);
        }
    }
    for (size_t i = 0; i < sum_of.size(); ++i)
        result.extras[i].tangent.xyz = Vec3f(*sum_of[i] / max(length(*sum_of[i]), 1e-300));
    result.finish(Matrix());
    return result;
}

}  // namespace tehon
