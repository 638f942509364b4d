#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tehon {
/// Fails on what tinygltf would overflow its stack on, or would pass over in silence: deep nesting, and any
/// field that we read and that is not of its type. Returns a warning for numbers out of their range.
std::vector<std::string> check_gltf_json(std::string_view json);
}  // namespace tehon
