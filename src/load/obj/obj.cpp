// From an OBJ file's faces to one mesh for each material.
#include "load/geometry/tangents.h"
#include "load/model.h"
#include "load/obj/mtl.h"
#include "load/obj/obj_parser.h"
#include "load/obj/triangulate.h"

namespace tehon {
namespace {

/// Numbers the different keys that occur at each position.
class CornerTable {
public:
    using Key = std::array<int, 3>;
    explicit CornerTable(size_t positions) : newest_(positions, -1) {}

    template <class Make>
    int find(int position, const Key& key, Make&& make) {
        // The hub of a large fan gets duplicates rather than a long search.
        constexpr int kLongestSearch = 256;
        int& newest = newest_[size_t(position)];
        for (int i = newest, steps = 0; i >= 0 && steps < kLongestSearch;
             i = entries_[size_t(i)].older, ++steps) {
            if (entries_[size_t(i)].key == key) return entries_[size_t(i)].value;
        }
        entries_.push_back({key, make(), newest});
        newest = int(entries_.size()) - 1;
        return entries_.back().value;
    }

private:
    struct Entry {
        Key key;
        int value, older;
    };
    std::vector<int> newest_;
    std::vector<Entry> entries_;
};

/// Calls `visit(corners, face, state)` for each face, where `state` is the last switch with this keyword.
template <class Visit>
void for_each_face(ObjFile& file, std::string_view keyword, Visit&& visit) {
    static const ObjChunk::Switch kNone{};
    const ObjChunk::Switch* state = &kNone;
    for (ObjChunk& chunk : file.chunks) {
        auto next = chunk.switches.begin();
        ObjCorner* corners = chunk.corners.data();
        for (size_t i = 0; i <= chunk.faces.size(); ++i) {
            for (; next != chunk.switches.end() && next->face == i; ++next)
                state = next->keyword == keyword ? &*next : state;
            if (i == chunk.faces.size()) break;
            visit(std::span(corners, size_t(chunk.faces[i].corners)), chunk.faces[i], *state);
            corners += chunk.faces[i].corners;
        }
    }
}

/// Gives corners with no normal the mean of their smoothing group's faces, weighted by angle.
void smooth_groups(ObjFile& file) {
    CornerTable shared(file.positions.size());
    std::map<std::string, int> groups;
    for_each_face(
        file, "s", [&](std::span<ObjCorner> corners, const ObjChunk::Face&, const ObjChunk::Switch& s) {
            if (s.argument.empty() ||
                std::ranges::all_of(corners, [](const ObjCorner& c) { return c.normal >= 0; }))
                return;
            const std::string name = lowercase(s.argument.substr(0, s.argument.find_first_of(" \t#")));
            if (name == "off" || name == "0") return;
            const int group = groups.try_emplace(name, int(groups.size())).first->second;
            const auto point = [&](size_t i) {
                return Vec3d(file.positions[size_t(corners[i % corners.size()].position)]);
            };
            Vec3d normal(0);
            for (size_t i = 2; i < corners.size(); ++i)
                normal += area_vector({point(0), point(i - 1), point(i)});
            if (length(normal) == 0) return;
            for (size_t i = 0; i < corners.size(); ++i) {
                if (corners[i].normal >= 0) continue;
                corners[i].normal = shared.find(corners[i].position, {group, 0, 0}, [&] {
                    file.normals.emplace_back(0);
                    return int(file.normals.size()) - 1;
                });
                file.normals[size_t(corners[i].normal)] += Vec3f(
                    normalize(normal) * corner_angle(point(i), point(i + 1), point(i + corners.size() - 1)));
            }
        });
}

/// They are display values: from 0 to 1, or to 255 as scanners write them.
void normalize_vertex_colors(std::vector<Vec3f>& colors) {
    const bool are_bytes =
        std::ranges::any_of(colors, [](const Vec3f& color) { return max_component(color) > 2; });
    for (Vec3f& color : colors) color = upper(are_bytes ? color / 255 : color, Vec3f(0));
}

void add_vertex(const ObjFile& file, const ObjCorner& corner, Mesh& mesh) {
    const Vec2f uv = corner.uv >= 0 ? file.uvs[size_t(corner.uv)] : Vec2f{};
    mesh.vertices.push_back({file.positions[size_t(corner.position)], uv.x,
                             corner.normal >= 0 ? file.normals[size_t(corner.normal)] : Vec3f(0), uv.y});
    if (!file.colors.empty()) mesh.extras.push_back({.color = {file.colors[size_t(corner.position)], 1}});
}

}  // namespace

Model load_obj(const Path& path, const Matrix& scene_from_model, bool keeps_srgb_colors, Inputs& inputs) {
    const std::string name = path.string();
    ObjFile file = parse_obj(inputs.text(path), name);
    smooth_groups(file);
    normalize_vertex_colors(file.colors);
    auto libraries = std::make_shared<ObjMaterials>(
        ObjMaterials{.model = path, .has_vertex_colors = !file.colors.empty()});
    for (const ObjChunk& chunk : file.chunks) {
        for (const ObjChunk::Switch& s : chunk.switches) {
            if (s.keyword == "mtllib")
                libraries->libraries.push_back(
                    {s.argument, path.parent_path(), fmt::format("{}:{}", name, s.line)});
        }
    }

    Model model;
    CornerTable vertices(file.positions.size());
    std::map<std::string, int> materials;
    const ObjChunk::Switch* last_use = nullptr;
    int material = 0;
    std::vector<Vec3f> polygon;
    std::vector<uint32_t> indices;
    std::vector<Triangle> triangles;
    std::vector<std::shared_ptr<Mesh>> meshes;
    for_each_face(
        file, "usemtl",
        [&](std::span<ObjCorner> corners, const ObjChunk::Face& face, const ObjChunk::Switch& use) {
            if (std::exchange(last_use, &use) != &use) {
                material = materials.try_emplace(use.argument, int(materials.size())).first->second;
                if (size_t(material) == model.materials.size()) {
                    model.primitives.push_back({meshes.emplace_back(std::make_shared<Mesh>()), material});
                    libraries->uses.push_back({use.argument, use.line});
                    model.materials.push_back({use.argument, [libraries, material](Inputs& from) {
                                                   return load_mtl_material(*libraries, size_t(material),
                                                                            from);
                                               }});
                }
            }
            Mesh& mesh = *meshes[size_t(material)];
            polygon.clear();
            indices.clear();
            for (const ObjCorner& corner : corners) {
                polygon.push_back(file.positions[size_t(corner.position)]);
                indices.push_back(
                    uint32_t(vertices.find(corner.position, {material, corner.uv, corner.normal}, [&] {
                        add_vertex(file, corner, mesh);
                        return int(mesh.vertices.size()) - 1;
                    })));
            }
            try {
                triangulate(polygon, triangles);
            } catch (const Error& error) {
                fail("{}:{}: {}", name, face.line, error.what());
            }
            for (const Triangle& t : triangles)
                mesh.triangles.push_back({indices[t[0]], indices[t[1]], indices[t[2]]});
        });
    for (const auto& mesh : meshes) {
        mesh->has_srgb_colors = !file.colors.empty();
        if (!keeps_srgb_colors) mesh->decode_colors();
        mesh->finish(scene_from_model);
    }
    for (const auto& [flaw, line] : file.flaws) inputs.warn(fmt::format("{}:{}: {}", name, line, flaw));
    if (!file.ignored.empty() && !model.primitives.empty())
        inputs.warn(fmt::format("{}: only faces are drawn; ignored: {}", name, join(file.ignored)));
    return model;
}

}  // namespace tehon
