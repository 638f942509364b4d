#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace tehon {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

/// Levenshtein distance.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size(); ++j) {
            const size_t replaced = diagonal + (letter != b[j] ? 1 : 0);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return lower;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts.begin(), parts.end(), separator));
}

std::string_view take_word(std::string_view& text) {
    const auto* start = std::find_if_not(text.begin(), text.end(), is_blank);
    const auto* end = std::find_if(start, text.end(), is_blank);
    text = {end, text.end()};
    return {start, end};
}

std::string_view take_line(std::string_view& text) {
    const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
    return line;
}

std::string_view line_of(std::string_view text, int number) {
    for (int skipped = 1; skipped < number && !text.empty(); ++skipped) take_line(text);
    return take_line(text);
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
    return value;
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
    if (known.empty()) return "";
    const std::string typed = lowercase(word.substr(0, 100));
    const auto distance = [&](const std::string& name) { return edit_distance(typed, lowercase(name)); };
    const std::string& nearest = *std::ranges::min_element(known, {}, distance);
    if (distance(nearest) <= 1 + typed.size() / 5) return fmt::format(" (did you mean \"{}\"?)", nearest);
    constexpr size_t kMostListed = 60;
    return fmt::format(" (known here: {}{})", join(known.first(std::min(known.size(), kMostListed))),
                       known.size() > kMostListed ? ", ..." : "");
}

}  // namespace tehon
