// The pass that cleans and checks the lines of OBJ and MTL files before tinyobjloader sees them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace tehon {

/// Thrown by what is called for a line, and given its file and number further out.
struct LineError {
    int line;
    std::string message;
};

/// Calls `visit(number, keyword, rest)` for each statement, with continued lines joined and comments cut.
/// Returns the number of lines.
template <class Visit>
int for_each_statement(std::string_view text, Visit&& visit) {
    int number = 0;
    std::string joined;
    while (!text.empty()) {
        const int first = ++number;
        std::string_view line = trim(take_line(text));
        if (line.starts_with('#')) continue;
        for (joined.clear(); line.ends_with('\\'); ++number) {
            joined.append(line.substr(0, line.size() - 1)).push_back(' ');
            line = trim(take_line(text));
        }
        if (!joined.empty()) line = joined.append(line);
        const std::string_view keyword = take_word(line);
        if (keyword.empty()) continue;
        try {
            visit(first, keyword, trim(line));
        } catch (const Error& error) {
            throw LineError{first, error.what()};
        }
    }
    return number;
}

/// Up to a # that starts a word. Names may hold one elsewhere.
std::string_view before_comment(std::string_view text);

/// Less the double or single quotes round it.
std::string_view unquoted(std::string_view name);

struct NumberFields {
    size_t count = 0;
    std::optional<size_t> first_flaw;  ///< The first field that is not a finite number.
    std::string_view flaw;

    [[noreturn]] void refuse() const { fail("\"{}\" is not a finite number", flaw.substr(0, 40)); }
};

/// Appends each field to `cleaned` as one finite number, whether it had a point or a comma, and as 0 if it is
/// none. Puts the first few into `values`.
NumberFields scan_numbers(std::string_view fields, std::string& cleaned, std::span<float> values = {});
/// The same, but it fails on a flaw. Returns how many there were.
size_t clean_numbers(std::string_view fields, std::string& cleaned, std::span<float> values = {});

}  // namespace tehon
