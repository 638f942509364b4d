#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bugs.hpp"

namespace gpu {

/// One whole GLSL shader. Its #line directives, and so the driver's messages, number the `files` from 0.
struct ShaderSource {
    std::string text;
    std::vector<std::string> files;
};

/// A file of shaders/, after types.glsl and `constants`. Each `#include "file"` is expanded once.
ShaderSource built_in_shader(std::string_view name, std::string_view constants,
                             const std::optional<Bug>& bug);

/// A field's own source as a shader that defines user_distance(). Apart, its names and ours stay distinct.
ShaderSource field_shader(std::string_view file, std::string_view source, std::string_view constants);

}  // namespace gpu
