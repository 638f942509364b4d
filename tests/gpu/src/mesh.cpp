#include "mesh.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "error.hpp"

namespace gpu {
namespace {

void add_flat_triangle(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = normalize(cross(b - a, c - a));
    for (const Vec3 position : {a, b, c}) {
        mesh.indices.push_back(mesh.vertices.size());
        mesh.vertices.push_back({position, normal});
    }
}

/// The rectangle centre +- u +- v, facing along u x v.
void add_rectangle(Mesh& mesh, Vec3 centre, Vec3 u, Vec3 v) {
    add_flat_triangle(mesh, centre - u - v, centre + u - v, centre + u + v);
    add_flat_triangle(mesh, centre - u - v, centre + u + v, centre - u + v);
}

/// Turns OBJ's separate position, normal and texture indices into shared vertices.
class ObjIndexer {
public:
    ObjIndexer(const tinyobj::attrib_t& attributes, std::string file)
        : attributes_(attributes), file_(std::move(file)) {
        mesh_.has_uvs = true;
    }

    void add_polygon(std::span<const tinyobj::index_t> corners) {
        const bool smooth =
            std::ranges::all_of(corners, [](auto corner) { return corner.normal_index >= 0; });
        mesh_.has_uvs &=
            smooth && std::ranges::all_of(corners, [](auto corner) { return corner.texcoord_index >= 0; });
        for (std::size_t i = 2; i < corners.size(); ++i) {
            if (smooth) {
                for (const auto corner : {corners[0], corners[i - 1], corners[i]}) add_shared(corner);
            } else {
                add_flat_triangle(mesh_, position(corners[0]), position(corners[i - 1]),
                                  position(corners[i]));
            }
        }
    }

    Mesh finish() && { return std::move(mesh_); }

private:
    Vec3 element(const std::vector<float>& values, int index) const {
        const std::size_t first = 3 * static_cast<std::size_t>(index);
        if (index < 0 || first >= values.size()) throw InputError("{}: an index is out of range", file_);
        return {values[first], values[first + 1], values[first + 2]};
    }

    Vec3 position(tinyobj::index_t corner) const {
        return element(attributes_.vertices, corner.vertex_index);
    }

    std::array<float, 2> uv(tinyobj::index_t corner) const {
        if (corner.texcoord_index < 0) return {};
        const std::size_t first = 2 * static_cast<std::size_t>(corner.texcoord_index);
        if (first >= attributes_.texcoords.size()) throw InputError("{}: an index is out of range", file_);
        return {attributes_.texcoords[first], attributes_.texcoords[first + 1]};
    }

    void add_shared(tinyobj::index_t corner) {
        const auto [entry, is_new] = shared_.try_emplace(
            {corner.vertex_index, corner.normal_index, corner.texcoord_index}, mesh_.vertices.size());
        if (is_new)
            mesh_.vertices.push_back(
                {position(corner), element(attributes_.normals, corner.normal_index), uv(corner)});
        mesh_.indices.push_back(entry->second);
    }

    const tinyobj::attrib_t& attributes_;
    std::string file_;
    std::map<std::tuple<int, int, int>, std::uint32_t> shared_;
    Mesh mesh_;
};

}  // namespace

Mesh load_obj(const std::filesystem::path& path) {
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;
    tinyobj::ObjReader reader;
    if (!reader.ParseFromFile(path.string(), config))
        throw InputError("{}: {}", path.string(), reader.Error());

    ObjIndexer indexer(reader.GetAttrib(), path.string());
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        std::span corners(shape.mesh.indices);
        for (const std::size_t count : shape.mesh.num_face_vertices) {
            indexer.add_polygon(corners.first(count));
            corners = corners.subspan(count);
        }
    }
    Mesh mesh = std::move(indexer).finish();
    if (mesh.indices.empty()) throw InputError("{}: no triangles", path.string());
    return mesh;
}

Mesh cube() {
    const std::array<Vec3, 3> axes{{{0.5F, 0, 0}, {0, 0.5F, 0}, {0, 0, 0.5F}}};
    Mesh mesh;
    for (int i = 0; i < 3; ++i) {
        const Vec3 u = axes[(i + 1) % 3];
        const Vec3 v = axes[(i + 2) % 3];
        add_rectangle(mesh, axes[i], u, v);
        add_rectangle(mesh, -1 * axes[i], v, u);
    }
    return mesh;
}

Mesh plane() {
    Mesh mesh;
    add_rectangle(mesh, {}, {5, 0, 0}, {0, 0, -5});
    return mesh;
}

Mesh quad() {
    Mesh mesh;
    add_rectangle(mesh, {}, {0.5F, 0, 0}, {0, 0.5F, 0});
    for (Vertex& vertex : mesh.vertices) vertex.uv = {vertex.position.x + 0.5F, vertex.position.y + 0.5F};
    mesh.has_uvs = true;
    return mesh;
}

}  // namespace gpu
