#include "load/gltf_mesh.h"

#include <numeric>

namespace tehon {
namespace {

std::vector<Triangle> triangles_of(int mode, const std::vector<uint32_t>& v) {
    std::vector<Triangle> triangles;
    for (size_t i = 0; i + 2 < v.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
            triangles.push_back({v[i + 1], v[i + 2], v[0]});
        } else {
            const size_t swapped = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
            triangles.push_back({v[i], v[i + 1 + swapped], v[i + 2 - swapped]});
        }
    }
    return triangles;
}

class Attributes {
public:
    Attributes(const GltfFile& file, const tinygltf::Primitive& primitive,
               std::span<const double> morph_weights)
        : count(GltfFile::at(file.model.accessors, primitive.attributes.at("POSITION"), "accessor").count),
          file_(file),
          primitive_(primitive),
          weights_(morph_weights) {}

    bool has(const std::string& name) const { return primitive_.attributes.contains(name); }
    int width_of(const std::string& name) const { return file_.width_of(primitive_.attributes.at(name)); }

    /// Empty if it is absent.
    std::vector<float> read(const std::string& name, int width) const {
        if (!has(name)) return {};
        std::vector<float> values = checked(primitive_.attributes.at(name), width, name);
        for (size_t t = 0; t < min(weights_.size(), primitive_.targets.size()); ++t) {
            if (weights_[t] == 0 || !primitive_.targets[t].contains(name)) continue;
            const int moved = min(width, file_.width_of(primitive_.targets[t].at(name)));
            const std::vector<float> shifts = checked(primitive_.targets[t].at(name), moved, name);
            for (size_t i = 0; i < shifts.size(); ++i)
                values[i / size_t(moved) * size_t(width) + i % size_t(moved)] +=
                    float(weights_[t]) * shifts[i];
        }
        return values;
    }

    const size_t count;

private:
    std::vector<float> checked(int accessor, int width, const std::string& name) const {
        std::vector<float> values = file_.floats(accessor, width);
        if (values.size() != count * size_t(width))
            fail("{} has {} elements, but POSITION has {}", name, values.size() / size_t(width), count);
        return values;
    }

    const GltfFile& file_;
    const tinygltf::Primitive& primitive_;
    std::span<const double> weights_;
};

void skin(const Attributes& attributes, std::span<const Matrix> joints, Mesh& mesh) {
    std::vector<std::pair<std::vector<float>, std::vector<float>>> sets;
    while (attributes.has(fmt::format("JOINTS_{}", sets.size())) &&
           attributes.has(fmt::format("WEIGHTS_{}", sets.size()))) {
        sets.emplace_back(attributes.read(fmt::format("JOINTS_{}", sets.size()), 4),
                          attributes.read(fmt::format("WEIGHTS_{}", sets.size()), 4));
    }
    for (size_t v = 0; v < mesh.vertices.size(); ++v) {
        std::array<Vec3d, 4> columns{};
        double total = 0;
        for (const auto& [indices, weights] : sets) {
            for (size_t i = 4 * v; i < 4 * v + 4; ++i) {
                if (weights[i] <= 0) continue;
                if (indices[i] < 0 || indices[i] >= float(joints.size()))
                    fail("there is no joint {}", indices[i]);
                for (int c = 0; c < 4; ++c)
                    columns[size_t(c)] += joints[size_t(indices[i])].column(c) * weights[i];
                total += weights[i];
            }
        }
        if (total == 0) continue;
        const Matrix blend = Matrix::from_columns(columns[0] / total, columns[1] / total, columns[2] / total,
                                                  columns[3] / total);
        Vertex& vertex = mesh.vertices[v];
        vertex.position = Vec3f(blend.point(Vec3d(vertex.position)));
        vertex.normal = Vec3f(normal_matrix(blend).vector(Vec3d(vertex.normal)));
        if (mesh.has_tangents)
            mesh.extras[v].tangent.xyz = Vec3f(blend.vector(Vec3d(mesh.extras[v].tangent.xyz)));
    }
}

}  // namespace

Mesh load_gltf_mesh(const GltfFile& file, const tinygltf::Primitive& primitive,
                    std::span<const double> morph_weights, std::span<const Matrix> joints) {
    const Attributes attributes(file, primitive, morph_weights);
    const size_t color_width = attributes.has("COLOR_0") && attributes.width_of("COLOR_0") == 3 ? 3 : 4;
    const std::vector<float> positions = attributes.read("POSITION", 3),
                             normals = attributes.read("NORMAL", 3), tangents = attributes.read("TANGENT", 4),
                             uvs = attributes.read("TEXCOORD_0", 2),
                             second_uvs = attributes.read("TEXCOORD_1", 2),
                             colors = attributes.read("COLOR_0", int(color_width));
    const auto vector = [](const std::vector<float>& from, size_t at) {
        return from.empty() ? Vec3f(0) : Vec3f(from[at], from[at + 1], from[at + 2]);
    };
    const auto uv = [](const std::vector<float>& from, size_t i) {
        return from.empty() ? Vec2f{0, 1} : Vec2f{from[2 * i], 1 - from[2 * i + 1]};
    };

    Mesh mesh{.has_tangents = !tangents.empty() && !normals.empty()};
    mesh.vertices.resize(attributes.count);
    if (mesh.has_tangents || !second_uvs.empty() || !colors.empty()) mesh.extras.resize(attributes.count);
    for (size_t i = 0; i < attributes.count; ++i) {
        mesh.vertices[i] = {vector(positions, 3 * i), uv(uvs, i).x, vector(normals, 3 * i), uv(uvs, i).y};
        if (!colors.empty())
            mesh.extras[i].color = {upper(vector(colors, color_width * i), Vec3f(0)),
                                    color_width == 4 ? colors[4 * i + 3] : 1};
        if (mesh.has_tangents) mesh.extras[i].tangent = {vector(tangents, 4 * i), tangents[4 * i + 3]};
        if (!second_uvs.empty()) mesh.extras[i].second_uv = uv(second_uvs, i);
    }
    if (!joints.empty()) skin(attributes, joints, mesh);

    std::vector<uint32_t> indices(primitive.indices == -1 ? attributes.count : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices != -1) indices = file.indices(primitive.indices);
    if (!indices.empty() && std::ranges::max(indices) >= attributes.count)
        fail("index {} is past the {} vertices", std::ranges::max(indices), attributes.count);
    mesh.triangles = triangles_of(primitive.mode, indices);
    return mesh;
}

}  // namespace tehon
