#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "geometry.hpp"

namespace gpu {

struct Vertex {
    Vec3 position;
    Vec3 normal;
    std::array<float, 2> uv{};  ///< a cube and a plane have none
};

/// Triangles whose front faces wind anticlockwise.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    bool has_uvs = false;
};

/// Polygons must be convex. A face without normals is flat.
Mesh load_obj(const std::filesystem::path& path);

Mesh cube();   ///< 1 across
Mesh plane();  ///< 10 by 10, facing +y
Mesh quad();   ///< 1 by 1, facing +z

}  // namespace gpu
