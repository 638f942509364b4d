// The statements of MTL files, cleaned for tinyobjloader, and which of them defines each material of an OBJ.
#pragma once

#include "load/obj/mtl.h"

namespace tehon {

struct MtlDefinition {
    std::string cleaned = "newmtl m\n";
    std::map<std::string, int> lines;  ///< Of each key that is given.
    std::vector<std::string> ignored;
};

struct MtlLibrary {
    Path path;
    /// Blender says so on the first line. It means its own things by several keys.
    bool is_blenders = false;
    std::map<std::string, MtlDefinition, std::less<>> definitions;
};

struct MtlMatch {
    std::shared_ptr<const MtlLibrary> library;
    const MtlDefinition* definition = nullptr;
    std::string name;
};

/// Warns, and gives no definition, if no library has one.
MtlMatch find_mtl_definition(const ObjMaterials& materials, size_t use, Inputs& inputs);

/// A library or a texture. One that is not where its name says may have come along in a folder nearby.
std::optional<Path> locate_companion(const FileReference& reference, Inputs& inputs);

}  // namespace tehon
