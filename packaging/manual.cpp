// Writes the man page, the shells' completions and docs/commands.md from the table of commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <regex>

#include "cli/command_table.h"

namespace {

using tehon::Command;
using tehon::Option;

std::string replaced(const std::string& text, const char* pattern, const char* by) {
    return std::regex_replace(text, std::regex(pattern), by);
}

std::string usage(const Option& option) {
    return replaced(option.names, ",", ", ") +
           (option.value != nullptr ? std::string(" ") + option.value : "");
}

std::string usage(const Command& command) {
    std::string text = fmt::format("tehon {} {}", command.name, fmt::join(command.files, " "));
    for (const Option& option : command.options) {
        if (option.required) text += fmt::format(" {} {}", replaced(option.names, ",.*", ""), option.value);
    }
    return text;
}

std::vector<Option> all_options(const Command& command) {
    std::vector<Option> options = tehon::common_options();
    options.insert(options.begin(), command.options.begin(), command.options.end());
    return options;
}

/// The words that an option's value may be, if it is one of a few.
std::string choices(const Option& option) {
    return option.value != nullptr && std::regex_match(option.value, std::regex("[a-z0-9|-]+"))
               ? replaced(option.value, "\\|", " ")
               : "";
}

std::string man_page(const std::string& version) {
    const auto list = [](const std::vector<Option>& options) {
        std::string text;
        for (const Option& option : options)
            text += fmt::format(".TP\n.B {}\n{}.\n", usage(option), option.help);
        return text;
    };
    std::string text = fmt::format(
        ".TH TEHON 1 \"\" \"tehon {}\"\n.SH NAME\ntehon - a CPU reference renderer\n.SH SYNOPSIS\n", version);
    for (const Command& command : tehon::all_commands()) text += fmt::format(".B {}\n.br\n", usage(command));
    text += fmt::format(".SH DESCRIPTION\n{}\n.PP\nEvery command takes:\n{}.SH COMMANDS\n", tehon::kSummary,
                        list(tehon::common_options()));
    for (const Command& command : tehon::all_commands())
        text += fmt::format(".SS {}\n{}.\n{}", usage(command), command.help, list(command.options));
    text += fmt::format(
        ".SH EXIT STATUS\n{}\n.SH FILES\nThe manual is in share/doc/tehon. Example scenes, and the JSON "
        "schemas, are in share/tehon.\n",
        tehon::kExitCodes);
    return replaced(text, "-", "\\-");
}

std::string markdown() {
    const auto table = [](const std::vector<Option>& options) {
        std::string text = options.empty() ? "" : "| Option | |\n|---|---|\n";
        for (const Option& option : options)
            text += fmt::format("| `{}` | {} |\n", replaced(usage(option), "\\|", "\\|"), option.help);
        return text;
    };
    std::string text = fmt::format(
        "# Commands\n\n<!-- Made from src/cli/command_table.cpp, by the build's target "
        "`reference`. -->\n\n"
        "Results go to standard output, and progress and warnings to standard error.\nExit codes: {}\nEvery "
        "command takes:\n\n{}",
        tehon::kExitCodes, table(tehon::common_options()));
    for (const Command& command : tehon::all_commands())
        text += fmt::format("\n## {}\n\n`{}`\n\n{}.\n\n{}", command.name, usage(command), command.help,
                            table(command.options));
    return text;
}

std::string bash_completion() {
    std::string cases, commands;
    for (const Command& command : tehon::all_commands()) {
        std::string names;
        for (const Option& option : all_options(command)) {
            names += replaced(option.names, ",", " ") + " ";
            if (!choices(option).empty())
                cases += fmt::format("        {}:{}:*) words='{}' ;;\n", command.name, option.names,
                                     choices(option));
        }
        cases += fmt::format("        {}:*:-*) words='{}--help' ;;\n", command.name, names);
        commands += std::string(command.name) + " ";
    }
    return fmt::format(R"sh(# shellcheck shell=bash
_tehon() {{
    local words=''
    case ${{COMP_WORDS[1]}}:$3:$2 in
{}    esac
    ((COMP_CWORD > 1)) || words='{}--help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _tehon tehon
)sh",
                       cases, commands);
}

std::string zsh_completion() {
    std::string cases, commands;
    for (const Command& command : tehon::all_commands()) {
        cases += fmt::format("    {}) _arguments", command.name);
        for (const Option& option : all_options(command)) {
            const std::string value = option.value == nullptr   ? ""
                                      : choices(option).empty() ? ":value:_files"
                                                                : ":value:(" + choices(option) + ")";
            const std::string names = option.names;
            cases += fmt::format(" \\\n        '*'{}\"[{}]{}\"",
                                 names.find(',') == std::string::npos ? names : "{" + names + "}",
                                 replaced(option.help, R"([\[\]])", "\\$&"), value);
        }
        cases += " '*:file:_files' ;;\n";
        commands += fmt::format(" \"{}[{}]\"", command.name, command.help);
    }
    return fmt::format(
        "#compdef tehon\nif ((CURRENT == 2)); then\n    _values command{}\n    return\nfi\nshift "
        "words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
        commands, cases);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    bool written = argc == 2;
    for (const auto& [name, text] : {std::pair{"tehon.1", man_page(argv[argc - 1])},
                                     {"tehon.bash", bash_completion()},
                                     {"_tehon", zsh_completion()},
                                     {"commands.md", markdown()}})
        written &= (std::ofstream(name) << text << std::flush).good();
    return written ? 0 : 1;
}
