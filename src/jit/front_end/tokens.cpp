#include "jit/front_end/tokens.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The token at the front of `rest`.
std::pair<SourceToken::Kind, size_t> measure_token(std::string_view rest) {
    using enum SourceToken::Kind;
    size_t end = 1;
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
        const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
        const auto signs_exponent = [&] {
            return !is_hex && (rest[end - 1] | 0x20) == 'e' && (rest[end] == '+' || rest[end] == '-');
        };
        while (end < rest.size() && (is_in_name(rest[end]) || rest[end] == '.' || signs_exponent())) ++end;
        return {
            !is_hex && rest.substr(0, end).find_first_of(".eE") != std::string_view::npos ? kReal : kInteger,
            end};
    }
    if (is_in_name(rest[0]))
        return {kName, size_t(std::ranges::find_if_not(rest, is_in_name) - rest.begin())};
    if (rest[0] == '"') return {kString, std::min(rest.find('"', 1), rest.size() - 1) + 1};
    for (const std::string_view sign : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
                                        "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::"}) {
        if (rest.starts_with(sign)) return {kSign, sign.size()};
    }
    return {kSign, 1};
}

}  // namespace

std::vector<SourceToken> split_tokens(std::string_view text) {
    std::vector<SourceToken> tokens;
    std::string_view file;
    int number = 1;
    for (; !text.empty(); ++number) {
        std::string_view line = trim(take_line(text));
        if (line.starts_with('#')) {
            if (take_word(line) != "#line") continue;
            number = int(parse_number(take_word(line)).value_or(1)) - 1;
            if (line = trim(line); line.starts_with('"')) file = line.substr(1, line.size() - 2);
            continue;
        }
        while (!line.empty()) {
            const auto [kind, length] = measure_token(line);
            tokens.push_back({kind, line.substr(0, length), file, number});
            line = trim(line.substr(length));
        }
    }
    tokens.push_back({SourceToken::Kind::kEnd, "", file, number});
    return tokens;
}

const SourceToken& TokenReader::peek(size_t ahead) const {
    return tokens_[std::min(position + ahead, tokens_.size() - 1)];
}

const SourceToken& TokenReader::take() {
    if (at_end()) fail("the code ends too soon");
    return tokens_[position++];
}

bool TokenReader::accept(std::string_view text) {
    if (!at(text)) return false;
    ++position;
    return true;
}

void TokenReader::expect(std::string_view text) {
    if (!accept(text)) fail("expected '{}' before '{}'", text, peek().text);
}

std::string TokenReader::take_name() {
    if (take().kind != SourceToken::Kind::kName) fail("expected a name, not '{}'", last().text);
    return std::string(last().text);
}

void TokenReader::skip_past(std::string_view open, std::string_view close) {
    for (int depth = 1; depth > 0;) {
        const std::string_view text = take().text;
        depth += int(text == open) - int(text == close);
    }
}

}  // namespace tehon
