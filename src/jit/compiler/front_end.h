#pragma once

#include "jit/compiler.h"

namespace tehon {

/// HLSL or GLSL to valid SPIR-V with a single function.
std::vector<uint32_t> compile_to_spirv(const CompileRequest& request);

}  // namespace tehon
