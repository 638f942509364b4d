#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "load/gltf/gltf_nodes.h"

namespace tehon {

struct CheckedJson {
    std::string rest;                   ///< The text, less the nodes that were taken.
    std::vector<std::string> warnings;  ///< Of numbers out of their range.
};

/// Fails on what tinygltf would overflow its stack on, or would pass over in silence: deep nesting, and any
/// field that we read and that is not of its type. Offers each node to `nodes`.
CheckedJson check_gltf_json(std::string_view json, GltfNodes& nodes);

}  // namespace tehon
