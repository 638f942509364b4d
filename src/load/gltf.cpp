// Walks a glTF scene's nodes.
#include "load/gltf_material.h"
#include "load/gltf_mesh.h"
#include "load/gltf_pose.h"

namespace tehon {
namespace {

constexpr size_t kMaxInstances = 10'000'000;

class SceneWalker {
public:
    SceneWalker(std::shared_ptr<const GltfFile> file, const Matrix& scene_from_model, const Pose& pose,
                Inputs& inputs)
        : file_(std::move(file)),
          gltf_(file_->model),
          poses_(pose_nodes(*file_, pose)),
          scene_from_model_(scene_from_model),
          inputs_(inputs) {}

    Model walk() {
        if (gltf_.scenes.empty()) return {};
        const std::vector<int>& roots = GltfFile::at(gltf_.scenes, max(gltf_.defaultScene, 0), "scene").nodes;
        std::vector<bool> visited(gltf_.nodes.size());
        for (std::vector<int> stack(roots.rbegin(), roots.rend()); !stack.empty();) {
            const int index = stack.back();
            stack.pop_back();
            const tinygltf::Node& node = GltfFile::at(gltf_.nodes, index, "node");
            if (visited[size_t(index)]) fail("node {} is in the scene twice", index);
            visited[size_t(index)] = true;
            stack.insert(stack.end(), node.children.rbegin(), node.children.rend());
            with_context(fmt::format("node {}", index), [&] {
                const NodePose& pose = poses_[size_t(index)];
                if (node.mesh != -1) add_mesh(node, pose);
                if (node.camera != -1) add_camera(node, pose.world_from_node);
                if (const GltfObject light{node.extensions, "KHR_lights_punctual"})
                    add_light(int(light.number("light", -1)), pose.world_from_node);
            });
        }
        return std::move(model_);
    }

private:
    int material_index(int in_file) {
        const auto [entry, is_new] = materials_.try_emplace(in_file, int(model_.materials.size()));
        if (is_new) {
            model_.materials.push_back(
                {gltf_material_name(*file_, in_file), [file = file_, in_file](Inputs& inputs) {
                     return load_gltf_material(*file, in_file, inputs);
                 }});
        }
        return entry->second;
    }

    std::vector<Matrix> joints_of(const tinygltf::Node& node) const {
        if (node.skin == -1) return {};
        const tinygltf::Skin& skin = GltfFile::at(gltf_.skins, node.skin, "skin");
        std::vector<double> binds;
        if (skin.inverseBindMatrices != -1) {
            std::ranges::copy(file_->floats(skin.inverseBindMatrices, 16), std::back_inserter(binds));
            if (binds.size() < 16 * skin.joints.size())
                fail("a skin has fewer inverse bind matrices than joints");
        }
        std::vector<Matrix> joints;
        for (const int joint : skin.joints) {
            const Matrix bind =
                binds.empty() ? Matrix() : matrix_of(std::span(binds).subspan(16 * joints.size()));
            joints.push_back(GltfFile::at(poses_, joint, "node").world_from_node * bind);
        }
        return joints;
    }

    std::vector<Matrix> instances_of(const tinygltf::Node& node) const {
        const GltfObject attributes =
            GltfObject(node.extensions, "EXT_mesh_gpu_instancing").object("attributes");
        if (!attributes) return {Matrix()};
        std::optional<size_t> count;
        const auto read = [&](const char* name, int width) {
            const int accessor = int(attributes.number(name, -1));
            const std::vector<float> values =
                accessor == -1 ? std::vector<float>() : file_->floats(accessor, width);
            if (accessor != -1 &&
                values.size() / size_t(width) != count.value_or(values.size() / size_t(width)))
                fail("its instances' attributes differ in length");
            if (accessor != -1) count = values.size() / size_t(width);
            return std::vector<double>(values.begin(), values.end());
        };
        const std::vector<double> moves = read("TRANSLATION", 3), turns = read("ROTATION", 4),
                                  scales = read("SCALE", 3);
        std::vector<Matrix> instances;
        for (size_t i = 0; i < min(count.value_or(1), kMaxInstances + 1); ++i) {
            const auto element = [&](const std::vector<double>& all, std::vector<double> fallback) {
                if (!all.empty()) std::copy_n(&all[i * fallback.size()], fallback.size(), fallback.begin());
                return fallback;
            };
            instances.push_back(
                compose(element(moves, {0, 0, 0}), element(turns, {0, 0, 0, 1}), element(scales, {1, 1, 1})));
        }
        return instances;
    }

    /// Primitives that differ only in their material share one mesh, as do frames in which it keeps its
    /// shape.
    std::shared_ptr<const Mesh> mesh_of(const tinygltf::Primitive& primitive,
                                        const std::vector<double>& weights, int skin,
                                        const std::vector<Matrix>& joints) {
        std::shared_ptr<const Mesh>& shared = meshes_[{primitive.attributes, primitive.targets,
                                                       primitive.indices, primitive.mode, weights, skin}];
        if (shared) return shared;
        CacheKey key("gltf mesh");
        key.hold(file_).add(reinterpret_cast<uintptr_t>(&primitive), scene_from_model_, weights.size());
        for (const double weight : weights) key.add(weight);
        for (const Matrix& joint : joints) key.add(joint);
        return shared = inputs_.cache.get<Mesh>(key, [&] {
            auto made = std::make_shared<Mesh>(load_gltf_mesh(*file_, primitive, weights, joints));
            made->finish(scene_from_model_);
            return made;
        });
    }

    void add_mesh(const tinygltf::Node& node, const NodePose& pose) {
        const tinygltf::Mesh& mesh = GltfFile::at(gltf_.meshes, node.mesh, "mesh");
        const std::vector<double>& weights = pose.morph_weights.empty() ? mesh.weights : pose.morph_weights;
        const std::vector<Matrix> joints = joints_of(node), instances = instances_of(node);
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN ||
                !primitive.attributes.contains("POSITION")) {
                inputs_.warn(fmt::format("{}: points and lines are not drawn", file_->path.string()));
                continue;
            }
            const std::shared_ptr<const Mesh> shared = mesh_of(primitive, weights, node.skin, joints);
            if (shared->triangles.empty()) continue;
            if (model_.primitives.size() + instances.size() > kMaxInstances)
                fail("there are more than {} instances", kMaxInstances);
            // A skin has put its vertices in place already.
            for (const Matrix& instance : instances) {
                model_.primitives.push_back({shared,
                                             joints.empty() ? pose.world_from_node * instance : instance,
                                             material_index(primitive.material)});
            }
        }
    }

    void add_camera(const tinygltf::Node& node, const Matrix& transform) {
        const tinygltf::Camera& camera = GltfFile::at(gltf_.cameras, node.camera, "camera");
        const std::string name = camera.name.empty() ? node.name : camera.name;
        if (camera.type == "orthographic") {
            model_.cameras.push_back({name, transform, true, 2 * abs(camera.orthographic.ymag),
                                      camera.orthographic.znear, camera.orthographic.zfar});
        } else {
            const tinygltf::PerspectiveCamera& lens = camera.perspective;
            model_.cameras.push_back({name, transform, false, lens.yfov / radians(1), lens.znear,
                                      lens.zfar > 0 ? std::optional(lens.zfar) : std::nullopt});
        }
    }

    void add_light(int index, const Matrix& transform) {
        const tinygltf::Light& from = GltfFile::at(gltf_.lights, index, "light");
        const std::vector<double> color = numbers_or(from.color, {1, 1, 1}, "a light's color");
        Light light{.name = from.name.empty() ? fmt::format("light {}", index) : from.name,
                    .type = from_name<LightType>(from.type)};
        light.position = Vec3f(transform.column(3));
        if (length(transform.column(2)) > 0) light.direction = Vec3f(-normalize(transform.column(2)));
        light.intensity = upper(Vec3f(Vec3d(color[0], color[1], color[2]) * from.intensity), Vec3f(0));
        if (from.range > 0) light.range = float(from.range);
        if (light.type == LightType::kSpot) {
            light.cos_inner = float(std::cos(from.spot.innerConeAngle));
            light.cos_outer = float(std::cos(from.spot.outerConeAngle));
        }
        model_.lights.push_back(light);
    }

    using AttributeMap = std::map<std::string, int>;
    std::shared_ptr<const GltfFile> file_;
    const tinygltf::Model& gltf_;
    std::vector<NodePose> poses_;
    Matrix scene_from_model_;
    Inputs& inputs_;
    Model model_;
    std::map<int, int> materials_;
    std::map<std::tuple<AttributeMap, std::vector<AttributeMap>, int, int, std::vector<double>, int>,
             std::shared_ptr<const Mesh>>
        meshes_;
};

std::shared_ptr<const GltfFile> parsed_gltf(const Path& path, Inputs& inputs) {
    return inputs.cached<GltfFile>("gltf " + path.string(),
                                   [&] { return std::make_shared<const GltfFile>(path, inputs); });
}

}  // namespace

bool has_animations(const Path& gltf, Inputs& inputs) {
    return !parsed_gltf(gltf, inputs)->model.animations.empty();
}

Model load_gltf(const Path& path, const Matrix& scene_from_model, const Pose& pose, Inputs& inputs) {
    const std::shared_ptr<const GltfFile> file = parsed_gltf(path, inputs);
    return with_context(path.string(),
                        [&] { return SceneWalker(file, scene_from_model, pose, inputs).walk(); });
}

}  // namespace tehon
