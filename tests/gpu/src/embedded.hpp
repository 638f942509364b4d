#pragma once

#include <string_view>

namespace gpu {

/// The text of bugs.toml or of a file in shaders/, as it was when the program was built.
std::string_view embedded_file(std::string_view name);

}  // namespace gpu
