// HLSL to SPIR-V. glslang's own HLSL parser gives GLSL's meaning to much that differs between the two.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace tehon::hlsl {

/// `text` has been preprocessed. A global with an initial value is a uniform only if it is among `settings`.
/// Errors start with "file:line: ".
std::vector<uint32_t> compile(std::string_view text, const std::set<std::string>& settings);

}  // namespace tehon::hlsl
