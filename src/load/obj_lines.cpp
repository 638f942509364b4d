#include "load/obj_lines.h"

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

size_t clean_numbers(std::string_view fields, std::string& cleaned, std::span<float> values) {
    fields = fields.substr(0, fields.find('#'));
    size_t count = 0;
    for (std::string_view field; !(field = take_word(fields)).empty(); ++count) {
        cleaned.push_back(' ');
        const size_t start = cleaned.size();
        cleaned.append(field);
        std::replace(cleaned.begin() + ptrdiff_t(start), cleaned.end(), ',', '.');
        // "1.#QNAN" has been cut at its #, and "1, 2, 3" has no decimals.
        const bool is_whole =
            !field.ends_with(',') && !(fields.empty() && field.ends_with('.') && *field.end() == '#');
        const auto value = parse_number(std::string_view(cleaned).substr(start));
        if (!is_whole || !value || std::abs(*value) > std::numeric_limits<float>::max())
            fail("\"{}\" is not a finite number", field.substr(0, 40));
        if (count < values.size()) values[count] = float(*value);
    }
    return count;
}

}  // namespace tehon
