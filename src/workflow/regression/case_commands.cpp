#include "workflow/regression/case_commands.h"

#include "workflow/escape.h"

namespace tehon {
namespace {

std::string option_words(std::string_view flag, const std::string& value) {
    return fmt::format(" {}{}{}", flag, value.starts_with('-') ? "=" : " ", shell_word(value));
}

/// A filter takes every case whose name holds it. With a backslash, which no name holds, it is only a
/// pattern.
std::string filter_for(const Case& item, const Suite& whole_suite) {
    constexpr size_t kMostCasesToSearch = 2000;
    const auto is_taken_too = [&](const Case& other) {
        return other.name != item.name &&
               (item.platform + "/" + other.name).find(item.name) != std::string::npos;
    };
    if (item.name.find('[') == std::string::npos && whole_suite.cases.size() <= kMostCasesToSearch &&
        std::ranges::none_of(whole_suite.cases, is_taken_too))
        return item.name;
    std::string pattern;
    for (const char c : item.name)
        pattern += pattern.empty() || c == '[' ? std::string{'\\', c} : std::string{c};
    return pattern;
}

}  // namespace

CaseCommands::CaseCommands(const SuiteFolders& folders, const Suite& whole_suite, const Case& item)
    : folders_(folders),
      platform_(item.platform.empty() ? "" : option_words("--platform", item.platform)),
      filter_(option_words("--filter", filter_for(item, whole_suite))) {}

std::string CaseCommands::with_folders(const char* command) const {
    std::string text = fmt::format("tehon {} {}{}{}{}{}", command, shell_path(folders_.suite),
                                   option_words("--golden", folders_.golden),
                                   option_words("--captures", folders_.captures), platform_, filter_);
    for (const std::string& word : folders_.tolerance_flags) text += " " + shell_word(word);
    return text;
}

std::string CaseCommands::check() const { return with_folders("check"); }

std::string CaseCommands::accept(const Path& only) const {
    return with_folders("accept") + (only.empty() ? "" : option_words("--only", only));
}

std::string CaseCommands::renew(bool for_platform, std::span<const std::string> settings) const {
    std::string text =
        fmt::format("tehon batch {}{}{}{}", shell_path(folders_.suite),
                    option_words("--output", folders_.golden), for_platform ? platform_ : "", filter_);
    for (const std::string& setting : settings) text += option_words("-D", setting);
    return text;
}

}  // namespace tehon
