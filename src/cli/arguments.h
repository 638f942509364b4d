// The command line, parsed. The boundary to CLI11.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tehon {

struct Arguments {
    std::string command;
    std::vector<std::string> files;  ///< The positional arguments.
    /// By long name, such as "--size". Those that take no value are also in `flags`.
    std::map<std::string, std::vector<std::string>> options;

    std::set<std::string> flags;

    bool has(const std::string& option) const { return options.contains(option); }
    std::optional<std::string> value(const std::string& option) const {
        return has(option) ? std::optional(options.at(option).back()) : std::nullopt;
    }
    std::vector<std::string> values(const std::string& option) const {
        return has(option) ? options.at(option) : std::vector<std::string>();
    }

    /// The command line that gives these arguments, less the program's name.
    std::vector<std::string> words() const;

    std::optional<double> number(const std::string& option, double low, double high) const;
    /// `form` is such as "X,Y", "WxH" or "I/N", and says how many whole numbers there are.
    std::optional<std::vector<int>> integers(const std::string& option, const std::string& form) const;
};

/// Gives nothing if it has printed the help or the version.
std::optional<Arguments> parse_arguments(int argc, char** argv, const std::string& version);

}  // namespace tehon
