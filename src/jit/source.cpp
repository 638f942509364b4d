#include "jit/source.h"

#include <algorithm>
#include <map>
#include <regex>

#include "base/embedded.h"
#include "base/error.h"
#include "base/text.h"
#include "jit/declarations.h"

namespace tehon {
namespace {

/// The last byte of some Shift-JIS characters is a backslash, which would swallow the next line.
void check_line_ends(const SourceFile& file) {
    std::string_view rest = file.text;
    for (int number = 1; !rest.empty(); ++number) {
        const std::string_view line = take_line(rest);
        if (line.size() >= 2 && line.back() == '\\' && (line[line.size() - 2] & 0x80) != 0) {
            fail(
                "{}:{}: this line seems to end in a Shift-JIS character, which would hide the next line; "
                "save the file as UTF-8",
                file.name, number);
        }
    }
}

/// glslang makes invalid SPIR-V of `m._m03_m13_m23` as a value, so spell it out.
std::string expand_matrix_swizzles(const std::string& line) {
    static const std::regex swizzle(
        R"(\b((?:\w{1,99}\.){0,9}\w{1,99})\.((?:_m[0-3]{2}){2,4}|(?:_[1-4]{2}){2,4})\b(?! *[-+*/]?=[^=]))");
    std::string expanded, rest = line;
    for (std::smatch match; std::regex_search(rest, match, swizzle); rest = match.suffix()) {
        std::vector<std::string> elements = split(match.str(2).substr(1), '_');
        for (std::string& element : elements) element = fmt::format("{}._{}", match.str(1), element);
        expanded += fmt::format("{}float{}({})", match.prefix().str(), elements.size(), join(elements));
    }
    return expanded + rest;
}

std::string mend_lines(Language language, std::string_view code) {
    std::string mended;
    while (!code.empty()) {
        const std::string_view line = take_line(code);
        const bool has_swizzle = language == Language::kHlsl && line.find("._") != std::string_view::npos;
        if (!trim(line).starts_with("#version"))
            mended += has_swizzle ? expand_matrix_swizzles(std::string(line)) : line;
        mended += '\n';
    }
    return mended;
}

/// Declares each variable of the statement by itself: as a uniform, or as a plain global with its value.
std::string redeclare(Language language, const GlobalStatement& statement,
                      const std::set<std::string>& settings) {
    const bool hlsl = language == Language::kHlsl;
    std::string text;
    for (const Declarator& variable : statement.variables) {
        if (variable.initializer.empty() || settings.contains(variable.name)) {
            text += fmt::format("uniform {} {}{}; ", statement.type, variable.name, variable.dimensions);
        } else {
            text +=
                fmt::format("{}{}{} {}{} = {}; ", hlsl ? "static " : "", statement.is_const ? "const " : "",
                            statement.type, variable.name, variable.dimensions, variable.initializer);
        }
    }
    std::ranges::replace(text, '\n', ' ');
    return text;
}

}  // namespace

std::string common_prelude(Language language) {
    return language == Language::kHlsl
               ? fmt::format("#define TEHON_HLSL\n{}", embedded("jit/unity.hlsl"))
               : fmt::format("{}#define float2 vec2\n#define float3 vec3\n#define float4 vec4\n",
                             embedded("jit/shadertoy.glsl"));
}

std::string prepare_source(Language language, const SourceFile& file, const std::set<std::string>& settings) {
    check_line_ends(file);
    std::string text = mend_lines(language, without_comments(file.text));
    const Declarations declarations = with_context(file.name, [&] { return find_declarations(text); });

    std::map<size_t, std::string, std::greater<>> insertions;
    for (const GlobalStatement& statement : declarations.globals) {
        // glslang drops a uniform's initial value in silence.
        const bool is_uniform = statement.is_uniform || (language == Language::kHlsl && !statement.is_static);
        if (!is_uniform ||
            std::ranges::all_of(statement.variables, &std::string::empty, &Declarator::initializer))
            continue;
        blank(text, statement.begin, statement.end);
        insertions[statement.begin] = redeclare(language, statement, settings);
    }
    // half and fixed are float here, so of overloads that differ only in those, the first serves for all.
    std::map<std::string, const FunctionDefinition*> defined;
    for (const FunctionDefinition& function : declarations.functions) {
        const auto [first, is_new] = defined.emplace(function.float_signature, &function);
        if (!is_new && first->second->signature != function.signature) {
            insertions[function.name_position] = fmt::format("unused{}_", function.name_position);
        }
    }
    for (const auto& [position, inserted] : insertions) text.insert(position, inserted);
    return text;
}

std::string assemble(Language language, const SourceFile& prepared, const Harness& harness) {
    const Declarations users = find_declarations(prepared.text);
    const Declarations ours = find_declarations(without_comments(harness.prelude));
    std::set<std::string> replaced;
    for (const FunctionDefinition& function : users.functions) {
        if (std::ranges::count(ours.functions, function.float_signature,
                               &FunctionDefinition::float_signature) > 0) {
            replaced.insert(function.name);
        }
    }
    std::ranges::set_intersection(users.names, ours.names, std::inserter(replaced, replaced.end()));

    std::string text;
    if (language == Language::kGlsl) {
        text =
            "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : enable\n#extension "
            "GL_GOOGLE_include_directive : enable\n";
    }
    for (const std::string& name : replaced) text += fmt::format("#define {0} tehon_own{0}\n", name);
    text += harness.prelude;
    for (const std::string& name : replaced) text += fmt::format("#undef {}\n", name);
    std::string quoted_name = prepared.name;
    std::ranges::replace_if(quoted_name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    return text +
           fmt::format(
               "#define main tehon_users_main\n#line 1 \"{}\"\n{}\n#line 1 \"<tehon>\"\n#undef main\n{}",
               quoted_name, prepared.text, harness.main);
}

}  // namespace tehon
