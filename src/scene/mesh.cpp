#include "scene/mesh.h"

#include <utility>

#include "image/color.h"

namespace tehon {

double Mesh::area(const Matrix& transform) const {
    double sum = 0;
    for (size_t i = 0; i < triangles.size(); ++i) sum += length(area_vector(corners(i, transform))) / 2;
    return sum;
}

void Mesh::decode_colors() {
    if (!std::exchange(has_srgb_colors, false)) return;
    for (VertexExtra& extra : extras) extra.color.xyz = lane_of(linear_from_srgb(Vec3(extra.color.xyz)), 0);
}

void Mesh::finish(const Matrix& matrix) {
    const Matrix for_normals = normal_matrix(matrix);
    const bool mirrors = matrix.determinant() < 0;
    const auto unit = [](const Vec3d& v) { return Vec3f(v / max(length(v), 1e-300)); };
    for (Vertex& vertex : vertices) {
        vertex.position = Vec3f(matrix.point(Vec3d(vertex.position)));
        vertex.normal = unit(for_normals.vector(Vec3d(vertex.normal)));
        bounds.include(vertex.position);
        (vertex.normal == Vec3f(0) ? has_flat_vertices : has_smooth_vertices) = true;
    }
    for (VertexExtra& extra : extras) {
        extra.tangent = {unit(matrix.vector(Vec3d(extra.tangent.xyz))),
                         mirrors ? -extra.tangent.w : extra.tangent.w};
    }
    if (!mirrors) return;
    for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

}  // namespace tehon
