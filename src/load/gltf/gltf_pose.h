// Where a glTF file's nodes are at one moment.
#pragma once

#include "load/gltf/gltf_file.h"
#include "load/model.h"

namespace tehon {

struct NodePose {
    Matrix world_from_node;
    std::vector<double> morph_weights;
};

std::vector<NodePose> pose_nodes(const GltfFile& file, const Pose& pose);

void check_rotation(const Vec4d& quaternion);
Matrix compose(const Vec3d& translation, const Vec4d& rotation, const Vec3d& scale);
/// From glTF's column-major order.
Matrix matrix_of(std::span<const double> numbers);

}  // namespace tehon
