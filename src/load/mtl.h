#pragma once

#include "load/inputs.h"
#include "scene/material.h"

namespace tehon {

/// The material of this name in the first of an OBJ's libraries that has one. `place` is where it is used.
Material load_mtl_material(const std::vector<FileReference>& libraries, const std::string& name,
                           const std::string& place, Inputs& inputs);

}  // namespace tehon
