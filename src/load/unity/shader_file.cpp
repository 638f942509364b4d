#include "load/unity/shader_file.h"

#include <regex>

#include "jit/declarations.h"
#include "load/keys/object_keys.h"

namespace tehon {
namespace {

/// std::regex recurses on each character.
constexpr size_t kLongestLine = 2000;

std::vector<std::string> words_of(std::string_view line) {
    std::vector<std::string> words;
    for (std::string_view word; !(word = take_word(line)).empty();) words.emplace_back(word);
    return words;
}

void read_property(const std::string& line, std::vector<std::string>& attributes, ShaderFile& file) {
    static const std::regex attribute(R"re(^\s*\[([^\]]*)\])re");
    static const std::regex property(
        R"re(^\s*(\w+)\s*\(\s*"[^"]*"\s*,\s*(\w+)\s*(?:\([^)]*\))?\s*\)\s*=\s*(.*?)\s*$)re");
    std::string rest = line;
    std::smatch match;
    for (; std::regex_search(rest, match, attribute); rest = match.suffix())
        attributes.emplace_back(trim(match.str(1)));
    if (rest.find_first_not_of(" \t{}") == std::string::npos) return;
    if (!std::regex_match(rest, match, property))
        fail("this is not a property such as _Name(\"Label\", Float) = 1");
    const std::string type = lowercase(match.str(2));
    std::string value = match.str(3);
    ShaderProperty& made =
        file.properties[match.str(1)] = {.is_texture = value.starts_with('"'), .is_srgb = type == "color"};
    for (const std::string& given : std::exchange(attributes, {})) {
        made.is_srgb |= lowercase(given) == "gamma";
        if (given.starts_with("Toggle(")) made.keyword = trim(given.substr(7, given.size() - 8));
        if (given != "Toggle") continue;
        made.keyword = match.str(1) + "_ON";
        for (char& c : made.keyword) c = char(std::toupper(c));
    }
    if (made.is_texture) {
        made.texture = lowercase(split(value, '"')[1]);
        return;
    }
    std::erase_if(value, [](char c) { return c == '(' || c == ')' || c == 'f'; });
    for (const std::string& part : split(value, ',')) {
        const auto number = parse_number(trim(part));
        if (!number) fail("the default of {} is not a number", match.str(1));
        made.numbers.push_back(*number);
    }
}

void read_state(const std::string& line, ShaderFile& file) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) return;
    const std::string keyword = lowercase(words[0]);
    if (keyword == "#define" && words.size() > 1)
        file.defines.emplace(words[1], words.size() > 2 ? words[2] : "");
    if (keyword == "cull" || keyword == "blend" || keyword == "zwrite" || keyword == "fallback") {
        // The pass for further lights has states of its own.
        if (!file.states.contains("forwardadd") || keyword == "fallback")
            file.states.try_emplace(keyword, words.begin() + 1, words.end());
    }
    const auto holds = [&](const char* text) { return line.find(text) != std::string::npos; };
    if (holds("\"ForwardAdd\"") || holds("\"ShadowCaster\"") || holds("\"DepthOnly\""))
        file.states["forwardadd"];
    file.has_shadow_caster |= holds("\"ShadowCaster\"");
    file.has_forward_base |= holds("\"ForwardBase\"");
    file.has_forward_add |= holds("\"ForwardAdd\"");
    file.has_deferred |= holds("\"Deferred\"");
    file.is_urp |= holds("HLSLINCLUDE") || holds("UniversalPipeline");
    file.is_2016 |= holds("VertFrag") || holds("OBJECT_SHAPE_SPHERE") || holds("DO_NOT_OUTPUT_DEPTH");
}

}  // namespace

ShaderFile parse_shader_file(const std::string& text, const std::string& name) {
    ShaderFile file;
    const std::string code = without_comments(text);
    std::string_view raw_lines = text, code_lines = code;
    std::string block;
    enum { kBefore, kOpening, kInside, kAfter } properties = kBefore;
    std::vector<std::string> attributes;
    ptrdiff_t open_braces = 0;

    for (int number = 1; !raw_lines.empty(); ++number, file.code += '\n') {
        const std::string_view raw = take_line(raw_lines);
        std::string line(trim(take_line(code_lines)).substr(0, kLongestLine));
        const std::vector<std::string> words =
            trim(raw).starts_with("//") ? words_of(trim(raw).substr(2)) : std::vector<std::string>();
        if (!words.empty() && (words[0] == "@block" || words[0] == "@endblock")) {
            block = words[0] == "@block" && words.size() > 1 ? words[1] : "";
            file.has_distance |= block == "DistanceFunction";
        } else if (!block.empty() && properties != kInside) {
            file.code += raw;
            file.is_2016 |= std::regex_search(line, std::regex(R"(\b_Scale\b)")) &&
                            !file.properties.contains("_Scale") && !file.is_urp &&
                            !file.defines.contains("USE_RAYMARCHING_DEPTH");
        } else if (properties == kInside && open_braces == 0 && line.starts_with('}')) {
            properties = kAfter;
        } else if (properties == kInside) {
            with_context(fmt::format("{}:{}", name, number), [&] { read_property(line, attributes, file); });
            open_braces += std::ranges::count(line, '{') - std::ranges::count(line, '}');
        } else if (properties == kOpening || (properties == kBefore && line.starts_with("Properties"))) {
            properties = line.ends_with('{') ? kInside : kOpening;
        } else {
            read_state(line, file);
        }
    }

    return file;
}

std::string expand_template(const std::string& text, const std::string& name, Table& choices) {
    static const std::regex variable(R"(<(\w+)(?:=([^\s>]*))?>)");
    std::map<std::string, bool> switches;
    std::map<std::string, std::string> values;
    std::vector<bool> open;
    bool is_replaced = false;
    std::string out;
    std::string_view rest = text;
    for (int number = 1; !rest.empty(); ++number, out += '\n') {
        std::string line(take_line(rest));
        if (line.size() > kLongestLine)
            fail("{}:{}: the line is longer than {} characters", name, number, kLongestLine);
        std::string spaced = line;
        std::ranges::replace(spaced, ':', ' ');
        const std::vector<std::string> words = words_of(spaced);
        const std::string keyword = words.empty() ? "" : words[0];
        if ((keyword == "@if" || keyword == "@block") && words.size() < 2)
            fail("{}:{}: {} needs a name", name, number, keyword);
        if ((keyword == "@else" || keyword == "@endif") && open.empty())
            fail("{}:{}: {} has no @if", name, number, keyword);
        if (keyword == "@if") {
            if (!switches.contains(words[1]))
                switches[words[1]] = choices.get(kTemplateKeys.condition.named(words[1]),
                                                 words.size() > 2 && words[2] == "true");
            open.push_back(switches[words[1]]);
        } else if (keyword == "@else") {
            open.back().flip();
        } else if (keyword == "@endif") {
            open.pop_back();
        } else if (keyword == "@block") {
            const FileKey block = kTemplateKeys.block.named(words[1]);
            is_replaced = choices.has(block);
            out += "// @block " + words[1];
            if (is_replaced && words[1] == "Properties")
                choices.refuse(block, "cannot be replaced; give the values under properties");
            if (is_replaced) {
                // In place of the block's first line.
                const FileReference file = choices.get(block);
                out += fmt::format("\n#include \"{}\"",
                                   std::filesystem::absolute(file.folder / file.name).string());
                if (std::string_view after = rest; !trim(take_line(after)).starts_with("@endblock"))
                    rest = after, ++number;
            }
        } else if (keyword == "@endblock") {
            is_replaced = false;
            out += "// @endblock";
        } else if (keyword != "@constants" && !is_replaced && std::ranges::count(open, false) == 0) {
            for (std::smatch match; std::regex_search(line, match, variable); line = match.suffix()) {
                const std::vector<std::string> options = split(match.str(2), '|');
                const std::string spelling = match.str(1);
                const TextKey key = kTemplateKeys.variable.named(spelling);
                const std::string& value =
                    values.try_emplace(spelling, choices.get(key, options[0])).first->second;
                if (options.size() > 1 && std::ranges::count(options, value) == 0)
                    choices.refuse(key,
                                   fmt::format("unknown value \"{}\"{}", value, suggestion(value, options)));
                out += match.prefix().str() + value;
            }
            out += line;
        }
    }
    if (!open.empty()) fail("{}: an @if has no @endif", name);
    return out;
}

}  // namespace tehon
