#include "load/gltf/gltf_nodes.h"

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace tehon {
namespace {

struct NumberList {
    std::string_view key;
    std::vector<double> tinygltf::Node::* member;
    size_t offset, length;  ///< Among all of a node's numbers.
};
constexpr std::array<NumberList, 4> kNumberLists{{{"translation", &tinygltf::Node::translation, 0, 3},
                                                  {"rotation", &tinygltf::Node::rotation, 3, 4},
                                                  {"scale", &tinygltf::Node::scale, 7, 3},
                                                  {"matrix", &tinygltf::Node::matrix, 10, 16}}};
constexpr uint32_t kHasMatrix = 1 << 3;

/// Calls `visit(list, its first number)` for each list that a node has.
template <class Visit>
void for_each_list(uint32_t members, std::deque<double>::const_iterator numbers, Visit&& visit) {
    for (; members != 0; members &= members - 1) {
        const NumberList& list = kNumberLists[size_t(std::countr_zero(members))];
        visit(list, numbers);
        numbers += ptrdiff_t(list.length);
    }
}

}  // namespace

bool GltfNodes::take(const nlohmann::json& node) {
    const bool only_places =
        std::ranges::all_of(node.get_ref<const nlohmann::json::object_t&>(), [](const auto& member) {
            const auto& [key, value] = member;
            return key == "name" || key == "extras" || (key == "mesh" && !value.is_null()) ||
                   std::ranges::count(kNumberLists, key, &NumberList::key) > 0;
        });
    Entry& entry = entries_.emplace_back();
    if (!only_places) {
        entry.other = int(other_count_++);
        return false;
    }
    entry.mesh = node.value("mesh", -1);
    entry.first_number = uint32_t(numbers_.size());
    for (size_t i = 0; i < kNumberLists.size(); ++i) {
        const auto list = node.find(kNumberLists[i].key);
        if (list == node.end()) continue;
        entry.members |= 1U << i;
        for (const nlohmann::json& number : *list) numbers_.push_back(number.get<double>());
    }
    return true;
}

void GltfNodes::adopt(std::vector<tinygltf::Node> others) {
    others_ = std::move(others);
    if (others_.size() < other_count_) fail("it has two lists of nodes");
    while (other_count_ < others_.size()) entries_.push_back({int(other_count_++)});
}

size_t GltfNodes::checked(int index) const {
    if (index < 0 || size_t(index) >= size()) fail("there is no node {}", index);
    return size_t(index);
}

tinygltf::Node GltfNodes::operator[](size_t index) const {
    const Entry& entry = entries_[index];
    if (entry.other >= 0) return others_[size_t(entry.other)];
    tinygltf::Node node;
    node.mesh = entry.mesh;
    for_each_list(entry.members, numbers_.begin() + entry.first_number,
                  [&](const NumberList& list, const auto& first) {
                      (node.*list.member).assign(first, first + ptrdiff_t(list.length));
                  });
    return node;
}

Matrix GltfNodes::parent_from_node(size_t index) const {
    const Entry& entry = entries_[index];
    std::array<double, 26> n{0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    for_each_list(
        entry.members, numbers_.begin() + entry.first_number,
        [&](const NumberList& list, const auto& first) { std::copy_n(first, list.length, &n[list.offset]); });
    if ((entry.members & kHasMatrix) != 0) return matrix_of(std::span(n).subspan(kNumberLists.back().offset));
    const Vec4d rotation{{n[3], n[4], n[5]}, n[6]};
    check_rotation(rotation);
    return compose({n[0], n[1], n[2]}, rotation, {n[7], n[8], n[9]});
}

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

}  // namespace tehon
