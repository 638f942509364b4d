// A glTF file's nodes. tinygltf takes over a kilobyte to read each, and a file may have millions, so those
// that do no more than place a mesh are kept from it.
#pragma once

#include <tiny_gltf.h>

#include <deque>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "math/matrix.h"

namespace tehon {

class GltfNodes {
public:
    /// Is shown each node in turn, once it has been checked. Returns false to leave it to tinygltf.
    bool take(const nlohmann::json& node);
    void adopt(std::vector<tinygltf::Node> others);

    size_t size() const { return entries_.size(); }
    /// Fails unless there is such a node.
    size_t checked(int index) const;
    tinygltf::Node operator[](size_t index) const;

    /// Whether it was taken. It then has no children.
    bool is_plain(size_t index) const { return entries_[index].other < 0; }
    /// Of a plain node, at rest.
    Matrix parent_from_node(size_t index) const;

private:
    struct Entry {
        int other = -1, mesh = -1;
        uint32_t first_number = 0;
        uint32_t members = 0;  ///< A bit for each of the lists of numbers that it has.
    };

    std::deque<Entry> entries_;
    std::deque<double> numbers_;
    std::vector<tinygltf::Node> others_;
    size_t other_count_ = 0;
};

void check_rotation(const Vec4d& quaternion);
Matrix compose(const Vec3d& translation, const Vec4d& rotation, const Vec3d& scale);
/// From glTF's column-major order.
Matrix matrix_of(std::span<const double> numbers);

}  // namespace tehon
