// The SPIR-V instructions that look beyond their own lane: texture reads and derivatives.
#pragma once

#include "jit/compiler/operations.h"

namespace tehon {

/// Gives nothing if the instruction is not of this kind. Sets `takes_derivatives` if it needs quads.
std::optional<Values> lower_sampling(const Operation& operation, Value host, bool& takes_derivatives);

}  // namespace tehon
