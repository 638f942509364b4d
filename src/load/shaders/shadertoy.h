#pragma once

#include "load/inputs.h"

namespace tehon {

/// A pasted Shadertoy program without the functions that map() never calls, on the same lines. Warns of the
/// globals that only they set.
std::string map_and_its_callees(const std::string& text, const Path& path, Inputs& inputs);

}  // namespace tehon
