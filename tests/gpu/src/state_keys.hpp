#pragma once

#include "render_state.hpp"
#include "table.hpp"

namespace gpu {

/// `state`, changed by the keys of a material or of its outline.
RenderState read_state(Table& table, RenderState state);

}  // namespace gpu
