// Small operations on UTF-8 text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tehon {

std::string lowercase(std::string_view text);  ///< Of the ASCII letters.
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// Takes the text up to the next space or tab off the front of `text`. Empty at the end.
std::string_view take_word(std::string_view& text);
/// Takes a line, ended by LF, CRLF or CR, off the front of `text`.
std::string_view take_line(std::string_view& text);
/// Line `number`, counted from 1.
std::string_view line_of(std::string_view text, int number);

/// The finite number that all of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// ` (did you mean "x"?)` if one of `known` is near `word`, else a list of them.
std::string suggestion(std::string_view word, std::span<const std::string> known);

}  // namespace tehon
