#include "shader_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "embedded.hpp"

namespace gpu {
namespace {

constexpr std::string_view version = "#version 430 core\n";

std::optional<std::string_view> included_file(std::string_view line) {
    constexpr std::string_view directive = "#include \"";
    if (!line.starts_with(directive)) return std::nullopt;
    line.remove_prefix(directive.size());
    return line.substr(0, line.find('"'));
}

void include(ShaderSource& shader, std::string_view name, const std::optional<Bug>& bug) {
    if (std::ranges::find(shader.files, name) != shader.files.end()) return;
    const std::size_t file_number = shader.files.size();
    shader.files.emplace_back(name);

    const std::string source(embedded_file(name));
    std::istringstream lines(bug && bug->shader == name ? plant(*bug, source) : source);
    shader.text += fmt::format("#line 1 {}\n", file_number);
    int line_number = 1;
    for (std::string line; std::getline(lines, line); ++line_number) {
        if (const auto other = included_file(line)) {
            include(shader, *other, bug);
            line = fmt::format("#line {} {}", line_number + 1, file_number);
        }
        shader.text.append(line).append("\n");
    }
}

}  // namespace

ShaderSource built_in_shader(std::string_view name, std::string_view constants,
                             const std::optional<Bug>& bug) {
    ShaderSource shader{.text = std::string(version), .files = {}};
    include(shader, "types.glsl", bug);
    shader.text += constants;
    include(shader, name, bug);
    return shader;
}

ShaderSource field_shader(std::string_view file, std::string_view source, std::string_view constants) {
    // map() may return a vector, of which float() takes the first component.
    constexpr std::string_view entry = "float user_distance(vec3 p) { return float(map(p)); }\n";
    return {fmt::format("{}{}#line 1 0\n{}\n{}", version, constants, source, entry), {std::string(file)}};
}

}  // namespace gpu
