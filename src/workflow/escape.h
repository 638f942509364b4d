// Users' text stays text in whatever we write.
#pragma once

#include <string>
#include <string_view>

namespace tehon {

/// For HTML and XML, in an element or a quoted attribute. What XML cannot hold becomes U+FFFD.
std::string markup_text(const std::string& text);
/// One word of a POSIX shell command.
std::string shell_word(const std::string& text);
/// Quoted. What a spreadsheet would take for a formula starts with an apostrophe.
std::string csv_field(const std::string& text);
std::string latex_text(const std::string& text);

std::string base64(std::string_view bytes);

}  // namespace tehon
