#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

struct Option {
    const char* names;
    const char* value;  ///< Null for a flag.
    const char* help;
    bool required = false;
};
using Options = std::vector<Option>;

struct Command {
    const char* name;
    const char* help;
    std::vector<const char*> files;
    std::vector<Options> groups;
};

const Options kCommon = {{"--threads", "N", "Threads to use (default: one for each CPU)"},
                         {"--quiet", nullptr, "Print only warnings and errors"},
                         {"--json", nullptr, "Print one JSON object"}};

const Options kScene = {{"--mode", "shader|path", "As a GPU does it, or path-traced"},
                        {"--exact", "all|TERM,..", "Trace these terms: coverage, shadows, probes, sdf, fog"},
                        {"--size", "WxH", "The picture's size"},
                        {"--samples", "N", "Samples for each pixel"},
                        {"--seed", "N", "Chooses the noise"},
                        {"--time", "T", "Seconds, for shaders and animations"},
                        {"--aov", "NAME,..", "Extra EXR layers, such as depth, normal, albedo, object"},
                        {"--crop", "X,Y,W,H", "Render only this part"},
                        {"--noise", "LEVEL", "Stop sampling at this relative noise"},
                        {"--time-limit", "SECONDS", "Stop sampling after this long"},
                        {"-D,--define", "KEY=VALUE", "Override a scene key, such as lights.sun.intensity=2"}};

const Options kLimits = {{"--preset", "NAME", "The capture's target: float, half, r11g11b10 or 8-bit"},
                         {"--tolerance", "KEY=VALUE", "A limit, such as flip=0.01 or silhouette.share=0.05"},
                         {"--fail", "X", "As in idiff: a pixel is off if it differs by more than this"},
                         {"--failpercent", "P", "As in idiff: the percentage of pixels that may be off"},
                         {"--hardfail", "X", "As in idiff: no pixel may differ by more than this"},
                         {"--layer", "NAME", "Compare this layer, not the colour"},
                         {"--mask", "IMAGE", "Compare only where this is not black"},
                         {"--region", "X,Y,W,H", "Compare only this part"},
                         {"--report", "HTML", "Write a page with the pictures"}};

const Options kSuite = {{"--platform", "all|NAME,..", "Apply these [platforms] of the suite"},
                        {"--filter", "PATTERN", "Only cases whose name holds or matches this"}};

const std::vector<Command> kCommands = {
    {"render",
     "Render a scene, a model or a shader",
     {"SCENE"},
     {{{"-o,--output", "FILE", "The picture: .exr, .png, ..", true}}, kScene}},
    {"bake",
     "Bake a scene's probe volume, or export it",
     {"SCENE"},
     {{{"-o,--output", "FILE", "The probes: .probes, .json or .exr", true},
       {"--samples", "N", "Paths for each probe"},
       {"--seed", "N", "Chooses the noise"},
       {"--time", "T", "Seconds, for shaders and animations"},
       {"-D,--define", "KEY=VALUE", "Override a scene key"}}}},
    {"inspect",
     "Say what a scene resolves to, or what a picture holds",
     {"FILE"},
     {{{"--pixel", "X,Y", "Everything about one pixel"},
       {"--march", nullptr, "What each field's march budget costs, against its true surface"}},
      kScene}},
    {"compare",
     "Judge a capture against its golden, and say what went wrong",
     {"GOLDEN", "CAPTURE"},
     {{{"--diff", "IMAGE", "Write the FLIP error map"}}, kLimits}},
    {"batch",
     "Render every case of a suite that is not up to date",
     {"SUITE"},
     {{{"-o,--output", "DIR", "Where the pictures go", true},
       {"--force", nullptr, "Render what is up to date too"},
       {"--keep-going", nullptr, "Carry on past a case that fails"}},
      kSuite,
      kScene}},
    {"check",
     "Compare every case of a suite",
     {"SUITE"},
     {{{"--golden", "DIR", "The goldens", true},
       {"--captures", "DIR", "The captures", true},
       {"--junit", "XML", "Write the results for a CI server"},
       {"--calibrate", nullptr, "Take the captures as good, and propose limits"}},
      kSuite,
      kLimits}},
    {"study",
     "Measure each variant of an approximation against its ground truth",
     {"SCENE|SUITE"},
     {{{"-o,--output", "DIR", "Where the tables, figures and report go", true},
       {"--vary", "KEY=A,B,..", "Try each value; with none, find what each term costs"},
       {"--target", "METRIC=X", "Name the cheapest variant within this, such as flip=0.02"},
       {"--picture", "IMAGE", "Also judge this picture from another renderer"},
       {"--exact", "all|TERM,..", "The truth's terms (default: those that are varied)"},
       {"--mode", "path", "Take a path-traced picture as the truth"},
       {"--time-limit", "SECONDS", "For refining each truth (default: 30)"},
       {"--size", "WxH", "The pictures' size"},
       {"-D,--define", "KEY=VALUE", "Override a scene key"}}}},
};

}  // namespace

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
    const char separator = form.find('x') != std::string::npos ? 'x' : ',';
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
    CLI::App app("A CPU reference renderer: golden images as a GPU shader makes them, and the ground truth.",
                 "tehon");
    app.set_version_flag("--version", "tehon " + version);
    app.footer("Exit codes: 0 success, 1 images differ, 2 bad usage or input, 3 the system failed.");
    std::vector<std::string> names;
    for (const Command& command : kCommands) {
        CLI::App& sub = *app.add_subcommand(names.emplace_back(command.name), command.help);
        for (const char* file : command.files) sub.add_option(file)->required();
        std::vector<Options> groups = command.groups;
        groups.push_back(kCommon);
        for (const Options& group : groups) {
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
            arguments.files.push_back(option->results()[0]);
        } else {
            arguments.options[option->get_name()] = option->results();
        }
    }
    return arguments;
}

}  // namespace tehon
