#pragma once

#include <string_view>

namespace tehon {
/// Finds what tinygltf would overflow its stack on, or would pass over in silence: deep nesting, a number
/// in quotes, and an index with a decimal point.
void check_gltf_json(std::string_view json);
}  // namespace tehon
