#pragma once

#include <memory>
#include <vector>

#include "math/geometry.h"

namespace tehon {

inline constexpr size_t kMaxTriangles = 200'000'000;
/// Embree loses hits beyond this.
inline constexpr float kMaxCoordinate = 1e12f;

/// Two rows of four floats. v counts up from the bottom of a texture.
struct Vertex {
    Vec3f position;
    float u = 0;
    Vec3f normal{0};  ///< Zero if the faces round it are flat.
    float v = 0;
};

/// What only some meshes have.
struct VertexExtra {
    Vec4f color{Vec3f(1), 1};
    Vec4f tangent{Vec3f(0), 1};  ///< The bitangent is w * cross(normal, tangent), toward rising v.
    Vec2f second_uv{};
    Vec2f padding{};
};

/// In any convention, cross(b - a, c - a) points out of the front.
using Triangle = std::array<uint32_t, 3>;

/// Triangles of one material.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<VertexExtra> extras;  ///< One for each vertex, or none.
    std::vector<Triangle> triangles;
    bool has_tangents = false;
    bool has_srgb_colors = false;  ///< Only in a gamma-space project, which takes them as the file has them.
    // Set by finish().
    Box bounds;
    bool has_smooth_vertices = false, has_flat_vertices = false;

    std::array<Vec3d, 3> corners(size_t triangle, const Matrix& transform) const {
        const auto corner = [&](int i) {
            return transform.point(Vec3d(vertices[triangles[triangle][i]].position));
        };
        return {corner(0), corner(1), corner(2)};
    }

    double area(const Matrix& transform) const;
    /// Brings sRGB vertex colours to linear.
    void decode_colors();
    /// The last step in making a mesh. Moves its vertices, and brings its normals to unit length. A mirror
    /// also reverses the winding, so that fronts stay fronts.
    void finish(const Matrix& matrix);
};

/// Twice the area, along the front normal.
inline Vec3d area_vector(const std::array<Vec3d, 3>& corners) {
    return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

}  // namespace tehon
