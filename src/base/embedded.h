#pragma once

#include <string_view>

namespace tehon {

/// The text of a shader, style sheet or script under src, which the build puts into the library.
std::string_view embedded(std::string_view path);

}  // namespace tehon
