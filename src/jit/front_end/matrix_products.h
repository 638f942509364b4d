#pragma once

#include <cstdint>
#include <span>

namespace tehon {

/// In HLSL, a * b multiplies two matrices element by element, but glslang makes it their product.
/// Refuses each product that does not come from mul, whose first operand jit/unity.hlsl marks.
void check_matrix_products(std::span<const uint32_t> words);

}  // namespace tehon
