#include "load/obj/obj_lines.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tehon {

std::string_view before_comment(std::string_view text) {
    size_t at = text.find('#');
    while (at != std::string_view::npos && at > 0 && text[at - 1] != ' ' && text[at - 1] != '\t')
        at = text.find('#', at + 1);
    return trim(text.substr(0, at));
}

std::string_view unquoted(std::string_view name) {
    const bool is_quoted =
        name.size() >= 2 && name.front() == name.back() && (name.front() == '"' || name.front() == '\'');
    return is_quoted ? name.substr(1, name.size() - 2) : name;
}

NumberFields scan_numbers(std::string_view fields, std::string& cleaned, std::span<float> values) {
    NumberFields found;
    for (std::string_view field; !(field = take_word(fields)).empty() && !field.starts_with('#');
         ++found.count) {
        // A # starts a comment, except in what Visual C++ prints for what is not finite, such as 1.#QNAN.
        if (const size_t mark = field.find('#');
            mark != std::string_view::npos && field[mark - 1] != '.' && field[mark - 1] != ',') {
            field = field.substr(0, mark);
            fields = {};
        }
        cleaned.push_back(' ');
        const size_t start = cleaned.size();
        cleaned.append(field);
        std::replace(cleaned.begin() + ptrdiff_t(start), cleaned.end(), ',', '.');
        std::optional<double> value = parse_number(std::string_view(cleaned).substr(start));
        // "1, 2, 3" has no decimals.
        if (field.ends_with(',') || !value || std::abs(*value) > std::numeric_limits<float>::max()) {
            if (!found.first_flaw) found = {found.count, found.count, field};
            cleaned.replace(start, std::string::npos, "0");
            value = 0;
        }
        if (found.count < values.size()) values[found.count] = float(*value);
    }
    return found;
}

size_t clean_numbers(std::string_view fields, std::string& cleaned, std::span<float> values) {
    const NumberFields found = scan_numbers(fields, cleaned, values);
    if (found.first_flaw) found.refuse();
    return found.count;
}

}  // namespace tehon
