#include "load/keys/key_words.h"

namespace tehon {
namespace {

std::string one_of(const std::vector<std::string>& all, const char* conjunction) {
    return all.size() == 1
               ? all[0]
               : fmt::format("{} {} {}", join(std::span(all).first(all.size() - 1)), conjunction, all.back());
}

std::string describe_type(const Key& key) {
    std::vector<std::string> choices, lengths;
    for (const char* choice : key.choices) choices.push_back(fmt::format("`{}`", choice));
    for (const size_t length : key.lengths) lengths.push_back(std::to_string(length));
    const std::string count = lengths.empty() ? "" : one_of(lengths, "or") + " ";
    switch (key.type) {
        case ValueType::kFlag: return "`true` or `false`";
        case ValueType::kInteger: return "whole number";
        case ValueType::kNumber: return "number";
        case ValueType::kText: return "text";
        case ValueType::kFile: return "file";
        case ValueType::kChoice: return one_of(choices, "or");
        case ValueType::kWords:
            return choices.empty() ? "list of names" : "list of " + one_of(choices, "and");
        case ValueType::kTriple: return "3 numbers or 1";
        case ValueType::kDirection: return "3 numbers, not all 0";
        case ValueType::kIntegers: return count + "whole numbers";
        case ValueType::kNumbers: return count + "numbers";
        case ValueType::kKeyframes: return "list of `[time, value]`";
        case ValueType::kTexture: return "texture";
        case ValueType::kNamedTables: return "tables";
        case ValueType::kSettings: return "table of scene keys";
        case ValueType::kTable:
        case ValueType::kIncluded: break;
    }
    return "table";
}

/// Limits that only keep floats finite are left out.
std::string describe_limits(Range range) {
    constexpr double kHuge = 1e8;
    if (range.low <= -kHuge) return "";
    if (range.high >= kHuge) return fmt::format(", {} {:g}", range.open ? "above" : "from", range.low);
    return fmt::format(fmt::runtime(range.open ? ", between {:g} and {:.9g}" : ", {:g} to {:.9g}"), range.low,
                       range.high);
}

}  // namespace

std::string describe_values(const Key& key) { return describe_type(key) + describe_limits(key.range); }

std::string describe_default(const Key& key) {
    const Default& fallback = key.fallback;
    if (fallback.is_required()) return "required";
    if (!fallback.is_value()) return fallback.words;
    std::string value = key.type == ValueType::kTriple && fallback.count == 1
                            ? fmt::format("{:g}", fallback.numbers[0])
                            : key.default_text();
    std::erase(value, '"');
    return fmt::format("`{}`{}{}", value, fallback.words != nullptr ? ", " : "",
                       fallback.words != nullptr ? fallback.words : "");
}

std::string describe_role(const Role& role) {
    constexpr std::array kByAffects = {
        "only the file's size; goldens and checkpoints hold good",
        "how the finished pixels are written; a checkpoint holds good, unless it is of a canvas",
        "when sampling stops; a checkpoint holds good",
        "the picture, but no bake",
        "the picture, and what `tehon bake` writes",
        "the picture, and any bake"};
    std::string text = kByAffects.at(size_t(role.affects.value_or(Affects::kLight)));
    if (role.approximates)
        text += fmt::format(". A study judges it against `--exact {}`", name_of(*role.approximates));
    return role.is_shortcut ? text + ". A study judges it against `false`" : text;
}

}  // namespace tehon
