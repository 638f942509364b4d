#include "load/unity/fragment_source.h"

#include <regex>
#include <utility>

#include "base/text.h"

namespace tehon {
namespace {

std::string first_pass_of(const std::string& code) {
    std::string kept;
    bool is_inside = false, has_pass = false;
    for (std::string_view rest = code; !rest.empty(); kept += '\n') {
        const std::string_view line = take_line(rest), word = trim(line);
        if (word == "ENDHLSL" || word == "ENDCG") is_inside = false;
        if (is_inside) kept += line;
        if (word == "HLSLINCLUDE" || word == "CGINCLUDE") is_inside = true;
        if (word == "HLSLPROGRAM" || word == "CGPROGRAM") is_inside = !std::exchange(has_pass, true);
    }
    return has_pass ? kept : code;
}

void read_pragmas(FragmentSource& source) {
    for (std::string_view rest = source.text; !rest.empty();) {
        std::string_view line = take_line(rest);
        if (take_word(line) != "#pragma") continue;
        const std::string_view kind = take_word(line);
        if (kind == "vertex") source.vertex_function = take_word(line);
        if (kind == "fragment") source.entry = take_word(line);
        for (std::string_view word;
             kind.starts_with("shader_feature") && !(word = take_word(line)).empty();) {
            if (word.find_first_not_of('_') != std::string_view::npos) source.features.emplace_back(word);
        }
    }
}

bool ends_like(const std::string& name, const std::string& stage, const std::string& short_stage) {
    const std::string lower = lowercase(name);
    return (lower.ends_with(stage) || lower.ends_with(short_stage)) && !lower.ends_with("invert") &&
           !lower.ends_with("convert");
}

}  // namespace

FragmentSource read_fragment_source(const std::string& text) {
    static const std::regex tiling(R"(\.(\w+)(?:\.xy)?\s*=\s*TRANSFORM_TEX\s*\([^,]*,\s*(\w+)\s*\))");
    FragmentSource source{first_pass_of(without_comments(text))};
    source.declarations = find_declarations(source.text);
    read_pragmas(source);
    for (const FunctionDefinition& function : source.declarations.functions) {
        if (source.entry.empty() && ends_like(function.name, "fragment", "frag"))
            source.entry = function.name;
        if (source.vertex_function.empty() && ends_like(function.name, "vertex", "vert"))
            source.vertex_function = function.name;
        if (function.name != source.vertex_function) continue;
        for (const std::string& statement :
             split(source.text.substr(function.begin, function.end - function.begin), ';')) {
            if (std::smatch match; statement.size() < 1000 && std::regex_search(statement, match, tiling))
                source.tiled_by[match.str(1)] = match.str(2);
        }
        blank(source.text, function.begin, function.end);
    }
    return source;
}

}  // namespace tehon
