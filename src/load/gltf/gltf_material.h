#pragma once

#include "load/gltf/gltf_file.h"
#include "scene/material.h"

namespace tehon {

/// -1 gives glTF's default material.
Material load_gltf_material(const GltfFile& file, int index, Inputs& inputs);
std::string gltf_material_name(const GltfFile& file, int index);

}  // namespace tehon
