#include "cli/console.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace tehon {
namespace {

/// A file's text must not steer the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; }, '?');
    return text;
}

std::string on_one_line(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& [key, item] : value.items())
        parts.push_back((value.is_object() ? key + " " : "") + on_one_line(item));
    return value.is_array() ? "[" + join(parts) + "]" : join(parts);
}

void list(const Json& object, int indent, std::string& out) {
    for (const auto& [key, value] : object.items()) {
        const bool is_list =
            value.is_array() && !value.empty() && (value[0].is_object() || value[0].is_string());
        if (!is_list && !value.is_object()) {
            out += fmt::format("{:{}}{}: {}\n", "", indent, key, value.empty() ? "none" : on_one_line(value));
            continue;
        }
        out += fmt::format("{:{}}{}:\n", "", indent, key);
        if (value.is_object()) list(value, indent + 2, out);
        for (size_t i = 0; is_list && i < value.size(); ++i)
            out += fmt::format("{:{}}{}\n", "", indent + 2, on_one_line(value[i]));
    }
}

}  // namespace

ProgressCallback Console::progress() {
    if (quiet || isatty(STDERR_FILENO) == 0) return {};
    return [this](std::string_view stage, double fraction) {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) return;
        if (stage != stage_ || fraction < last_fraction_ - 0.5) {
            stage_ = stage;
            stage_clock_ = {};
            last_drawn_ = 0;
        }
        last_fraction_ = fraction;
        const double seconds = stage_clock_.seconds();
        if (seconds - last_drawn_ < 0.1) return;
        last_drawn_ = seconds;
        constexpr int kWidth = 30;
        const auto left = int64_t(ceil(seconds * (1 - fraction) / fraction));
        const std::string bar = fmt::format("\r{} [{:<{}}] {:3.0f}%  {}:{:02} left\x1b[K", printable(stage_),
                                            std::string(size_t(fraction * kWidth), '#'), kWidth,
                                            100 * fraction, left / 60, left % 60);
        std::fputs(bar.c_str(), stderr);
        bar_is_shown_ = true;
    };
}

void Console::print(std::FILE* stream, const std::string& line) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(bar_is_shown_, false)) std::fputs("\r\x1b[K", stderr);
    // A log on a full disk is no reason to stop a render. At the end, the results' stream is checked.
    std::fputs((printable(line) + '\n').c_str(), stream);
    std::fflush(stream);
}

void Console::warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        std::unique_lock lock(mutex_);
        if (!warned_.insert(warning).second) continue;
        lock.unlock();
        print(stderr, "warning: " + warning);
    }
}

void Console::log(const std::string& line) {
    if (!quiet) print(stderr, line);
}

void Console::say(const std::string& line) {
    if (!quiet && !json) print(stdout, line);
}

void Console::report(const Json& result) {
    if (json) print(stdout, json_text(result));
}

void Console::show(const Json& result) {
    if (json) return report(result);
    std::string text;
    list(result, 0, text);
    print(stdout, std::string(text, 0, text.size() - 1));
}

void Console::report_error(const std::string& message) { report({{"error", message}}); }

ExitCode Console::complain(const Error& error) {
    print(stderr, fmt::format("tehon: {}", error.what()));
    return error.blame() == Error::Blame::kInput ? kBadInput : kSystemFailed;
}

}  // namespace tehon
