#pragma once

#include "load/inputs.h"
#include "scene/material.h"

namespace tehon {

/// What an OBJ file says of its materials.
struct ObjMaterials {
    struct Use {
        std::string name;
        int line;
    };

    Path model;
    bool has_vertex_colors = false;
    std::vector<FileReference> libraries;  ///< The rest of each mtllib line.
    std::vector<Use> uses;
};

/// The material of that use, from the first library that has one of its name.
Material load_mtl_material(const ObjMaterials& materials, size_t use, Inputs& inputs);

}  // namespace tehon
