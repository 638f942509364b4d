// The commands that a verdict suggests, quoted for a shell. Each does one case and no other.
#pragma once

#include "workflow/regression/suite.h"

namespace tehon {

/// What `check` and `accept` are both told.
struct SuiteFolders {
    Path suite, golden, captures;
    std::vector<Node> tolerance_overrides;
    std::vector<std::string> tolerance_flags;  ///< The words of the command line that gave those.
};

class CaseCommands {
public:
    CaseCommands(const SuiteFolders& folders, const Suite& whole_suite, const Case& item);

    std::string check() const;
    /// `only` is empty unless the case has several captures.
    std::string accept(const Path& only) const;
    /// `settings` are those that the command line added to the golden, as KEY=VALUE.
    std::string renew(bool for_platform, std::span<const std::string> settings) const;

private:
    std::string with_folders(const char* command) const;

    const SuiteFolders& folders_;
    std::string platform_, filter_;  ///< Each is a flag and its value, after a space.
};

}  // namespace tehon
