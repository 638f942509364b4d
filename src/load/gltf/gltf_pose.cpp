#include "load/gltf/gltf_pose.h"

#include <numeric>

namespace tehon {
namespace {

using Numbers = std::vector<double>;

const tinygltf::Animation* find_animation(const tinygltf::Model& model, const std::string& wanted) {
    if (wanted == "none" || (wanted.empty() && model.animations.empty())) return nullptr;
    std::vector<std::string> names;
    for (const tinygltf::Animation& animation : model.animations) {
        if (wanted.empty() || wanted == animation.name || wanted == std::to_string(names.size()))
            return &animation;
        names.push_back(animation.name.empty() ? std::to_string(names.size()) : animation.name);
    }
    fail("there is no animation \"{}\"{}", wanted, suggestion(wanted, names));
}

Numbers combine(std::initializer_list<std::pair<double, Numbers>> terms) {
    Numbers sum(terms.begin()->second.size());
    for (const auto& [weight, values] : terms) {
        for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * values[i];
    }
    return sum;
}

Numbers slerp(const Numbers& a, const Numbers& b, double t) {
    const auto [of_a, of_b] = slerp_weights(std::inner_product(a.begin(), a.end(), b.begin(), 0.0), t);
    return combine({{of_a, a}, {of_b, b}});
}

/// Before the first key and after the last, the value holds still.
Numbers sample(const GltfFile& file, const tinygltf::AnimationSampler& sampler, bool is_rotation,
               double time) {
    const std::vector<float> times = file.floats(sampler.input, 1);
    const std::vector<float> values = file.floats(sampler.output, file.width_of(sampler.output));
    const size_t per_key = sampler.interpolation == "CUBICSPLINE" ? 3 : 1;
    if (times.empty() || values.empty() || values.size() % (times.size() * per_key) != 0 ||
        !std::ranges::is_sorted(times)) {
        fail("an animation's times do not rise, or do not match its values");
    }
    const size_t width = values.size() / (times.size() * per_key);
    const auto element = [&](size_t i) { return Numbers(&values[i * width], &values[i * width] + width); };
    const auto value = [&](size_t key) { return element(key * per_key + per_key / 2); };
    const auto next = size_t(std::ranges::upper_bound(times, float(time)) - times.begin());
    if (next == 0 || next == times.size() || sampler.interpolation == "STEP")
        return value(max<size_t>(next, 1) - 1);
    const double span = times[next] - times[next - 1], t = (time - times[next - 1]) / span;
    if (per_key == 1)
        return is_rotation ? slerp(value(next - 1), value(next), t)
                           : combine({{1 - t, value(next - 1)}, {t, value(next)}});
    const double rise = t * t * (3 - 2 * t);
    return combine({{1 - rise, value(next - 1)},
                    {rise, value(next)},
                    {span * t * (1 - t) * (1 - t), element(3 * next - 1)},
                    {span * t * t * (t - 1), element(3 * next)}});
}

}  // namespace

void check_rotation(const Vec4d& quaternion) {
    if (dot(quaternion.xyz, quaternion.xyz) + quaternion.w * quaternion.w == 0)
        fail("a rotation is [0, 0, 0, 0]");
}

Matrix compose(const Vec3d& translation, const Vec4d& rotation, const Vec3d& scale) {
    Matrix m = Matrix::rotation(rotation);
    // Adding 0 turns -0 into it.
    for (int r = 0; r < 3; ++r)
        m[r] = {m[r][0] * scale.x + 0, m[r][1] * scale.y + 0, m[r][2] * scale.z + 0, translation[r] + 0};
    return m;
}

Matrix matrix_of(std::span<const double> numbers) {
    const auto column = [&](size_t c) {
        return Vec3d(numbers[4 * c], numbers[4 * c + 1], numbers[4 * c + 2]);
    };
    return Matrix::from_columns(column(0), column(1), column(2), column(3));
}

std::vector<NodePose> pose_nodes(const GltfFile& file, const Pose& pose) {
    const std::vector<tinygltf::Node>& nodes = file.model.nodes;
    std::vector<std::map<std::string, Numbers>> animated(nodes.size());
    if (const tinygltf::Animation* animation = find_animation(file.model, pose.animation)) {
        for (const tinygltf::AnimationChannel& channel : animation->channels) {
            if (channel.target_node == -1) continue;
            GltfFile::at(nodes, channel.target_node, "node");
            animated[size_t(channel.target_node)][channel.target_path] =
                sample(file, GltfFile::at(animation->samplers, channel.sampler, "animation sampler"),
                       channel.target_path == "rotation", pose.time);
        }
    }

    std::vector<int> parents(nodes.size(), -1);
    for (size_t i = 0; i < nodes.size(); ++i) {
        for (const int child : nodes[i].children) {
            if (GltfFile::at(parents, child, "node") != -1) fail("node {} has two parents", child);
            parents[size_t(child)] = int(i);
        }
    }
    std::vector<size_t> order;
    for (size_t i = 0; i < nodes.size(); ++i) {
        if (parents[i] == -1) order.push_back(i);
    }
    std::vector<NodePose> poses(nodes.size());
    for (size_t done = 0; done < order.size(); ++done) {
        const size_t i = order[done];
        const tinygltf::Node& node = nodes[i];
        order.insert(order.end(), node.children.begin(), node.children.end());
        const auto current = [&](const char* path, const Numbers& at_rest) {
            return animated[i].contains(path) ? animated[i][path] : at_rest;
        };
        const Matrix local = with_context(fmt::format("node {}", i), [&] {
            if (!node.matrix.empty()) return matrix_of(numbers_or(node.matrix, Numbers(16), "matrix"));
            const Numbers t = numbers_or(current("translation", node.translation), {0, 0, 0}, "translation"),
                          r = numbers_or(current("rotation", node.rotation), {0, 0, 0, 1}, "rotation"),
                          s = numbers_or(current("scale", node.scale), {1, 1, 1}, "scale");
            const Vec4d rotation{{r[0], r[1], r[2]}, r[3]};
            check_rotation(rotation);
            return compose({t[0], t[1], t[2]}, rotation, {s[0], s[1], s[2]});
        });
        poses[i] = {parents[i] == -1 ? local : poses[size_t(parents[i])].world_from_node * local,
                    current("weights", node.weights)};
    }
    if (order.size() != nodes.size()) fail("the nodes form a cycle");
    return poses;
}

}  // namespace tehon
