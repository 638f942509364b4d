#pragma once

#include "load/gltf/gltf_file.h"
#include "scene/mesh.h"

namespace tehon {

/// A primitive's triangles, morphed and then skinned if `joints` is not empty.
Mesh load_gltf_mesh(const GltfFile& file, const tinygltf::Primitive& primitive,
                    std::span<const double> morph_weights, std::span<const Matrix> joints, Inputs& inputs);

}  // namespace tehon
