#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command_table.h"

namespace tehon {
std::vector<std::string> Arguments::words() const {
    std::vector<std::string> all = {command};
    for (const std::string& file : files) all.push_back((file.starts_with('-') ? "./" : "") + file);
    for (const auto& [name, given] : options) {
        for (const std::string& text : given)
            all.push_back(flags.contains(name) ? name : fmt::format("{}={}", name, text));
    }
    return all;
}

std::optional<double> Arguments::number(const std::string& option, double low, double high) const {
    if (!has(option)) return {};
    const std::optional<double> parsed = parse_number(*value(option));
    if (!parsed || *parsed < low || *parsed > high)
        fail("{}: must be a number from {:g} to {:g}, not \"{}\"", option, low, high, *value(option));
    return parsed;
}

std::optional<std::vector<int>> Arguments::integers(const std::string& option,
                                                    const std::string& form) const {
    if (!has(option)) return {};
    const char separator = form.size() > 1 ? form[1] : ',';
    std::vector<int> numbers;
    for (const std::string& part : split(lowercase(*value(option)), separator)) {
        const double x = parse_number(trim(part)).value_or(-1);
        numbers.push_back(x >= 0 && x < 1e9 && x == int(x) ? int(x) : -1);
    }
    if (numbers.size() != split(form, separator).size() || std::ranges::min(numbers) < 0) {
        fail("{}: must be {} in whole numbers, not \"{}\"", option, form, *value(option));
    }
    return numbers;
}

std::optional<Arguments> parse_arguments(int argc, char** argv, const std::string& version) {
    CLI::App app(kSummary, "tehon");
    app.set_version_flag("--version", "tehon " + version);
    app.footer(std::string("Exit codes: ") + kExitCodes);
    std::vector<std::string> names;
    for (const Command& command : all_commands()) {
        CLI::App& sub = *app.add_subcommand(names.emplace_back(command.name), command.help);
        for (const std::string file : command.files) {
            const bool is_many = file.ends_with("..");
            sub.add_option(file.substr(0, file.find("..")))
                ->required()
                ->expected(1, is_many ? -1 : 1)
                ->allow_extra_args(is_many);
        }
        for (const std::vector<Option>& group : {command.options, common_options()}) {
            for (const Option& option : group) {
                CLI::Option* added = option.value != nullptr
                                         ? sub.add_option(option.names)->option_text(option.value)
                                         : sub.add_flag(option.names);
                added->description(option.help)->required(option.required)->take_all();
            }
        }
    }
    if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0)
        fail("unknown command \"{}\"{}", argv[1], suggestion(argv[1], names));
    try {
        app.require_subcommand(1)->parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0)
            fail("{}; see tehon {}--help", error.what(),
                 app.get_subcommands().empty() ? "" : std::string(argv[1]) + " ");
        app.exit(error);
        return {};
    }

    Arguments arguments{app.get_subcommands()[0]->get_name(), {}, {}};
    for (const CLI::Option* option : app.get_subcommands()[0]->get_options()) {
        if (option->count() == 0) continue;
        if (option->get_positional()) {
            arguments.files.insert(arguments.files.end(), option->results().begin(), option->results().end());
        } else {
            arguments.options[option->get_name()] = option->results();
            if (option->get_expected_max() == 0) arguments.flags.insert(option->get_name());
        }
    }
    return arguments;
}

}  // namespace tehon
