// compare, batch and check.
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "image/image_file.h"
#include "workflow/batch.h"
#include "workflow/check.h"

namespace tehon {
namespace {

std::vector<Node> tolerance_overrides(const Arguments& arguments) {
    std::vector<Node> overrides = settings_from(arguments, "--tolerance");
    for (const std::string key : {"preset", "fail", "failpercent", "hardfail", "layer", "mask"}) {
        const std::string flag = "--" + key;
        if (!arguments.has(flag)) continue;
        // Numbers are read as idiff reads them, so ".01" is one.
        const bool is_text = key.find("fail") == std::string::npos;
        overrides.push_back(parse_setting(
            key, is_text ? *arguments.value(flag) : fmt::format("{}", *arguments.number(flag, 0, 1e30)),
            {flag, "", false}, is_text));
    }
    if (const auto region = arguments.integers("--region", "X,Y,W,H"))
        overrides.push_back(parse_setting("region", Json(*region).dump(), {"--region", "", false}));
    return overrides;
}

Suite suite_of(const Arguments& arguments) {
    const std::vector<std::string> platforms = arguments.has("--platform")
                                                   ? split(join(arguments.values("--platform"), ","), ',')
                                                   : std::vector<std::string>();
    return load_suite({arguments.files[0], platforms, arguments.values("--filter")});
}

/// Before any work, and so that no input is written over.
void check_outputs(const Arguments& arguments, std::initializer_list<const char*> flags) {
    for (const char* flag : flags) {
        if (!arguments.has(flag)) continue;
        const Path output = *arguments.value(flag);
        check_writable(output);
        for (const std::string& input : arguments.files) {
            if (std::error_code error; std::filesystem::equivalent(input, output, error))
                fail("{}: {} is an input, so it is not overwritten", flag, input);
        }
    }
}

}  // namespace

ExitCode run_compare(const Arguments& arguments, Console& console) {
    Node tolerance{{}, std::make_shared<Origin>(Origin{"the command line", "", false})};
    for (const Node& overrides : tolerance_overrides(arguments)) merge_into(tolerance, overrides);
    check_outputs(arguments, {"--diff", "--report"});
    if (arguments.has("--diff")) check_image_path(*arguments.value("--diff"));
    const std::string &golden = arguments.files[0], &capture = arguments.files[1];
    const Comparison comparison = compare_files(golden, capture, read_compare_request(tolerance));
    if (arguments.has("--diff")) write_error_map(*arguments.value("--diff"), comparison);
    if (arguments.has("--report")) {
        HtmlReport report(fmt::format("{} against {}", capture, golden));
        report.add(verdict_of(capture, comparison, compare_command(golden, capture, tolerance)), &comparison);
        write_file(*arguments.value("--report"), report.page());
    }
    console.say(to_text(comparison));
    console.report(to_json(comparison));
    return comparison.passed() ? kSuccess : kImagesDiffer;
}

ExitCode run_batch(const Arguments& arguments, Console& console) {
    const BatchOptions options{*arguments.value("--output"), scene_overrides(arguments),
                               arguments.has("--force"), arguments.has("--keep-going")};
    ExitCode code = kSuccess;
    const std::vector<BatchResult> results =
        run_batch(suite_of(arguments), options, console.progress(), [&](const BatchResult& result) {
            console.warn(result.warnings);
            if (result.error) code = max(code, console.complain(*result.error));
            console.say(fmt::format("{:<11}{}", name_of(result.state), result.output.string()));
        });
    const Json json = to_json(results);
    console.say(fmt::format("{} rendered, {} up to date, {} failed", json["rendered"].dump(),
                            json["skipped"].dump(), json["failed"].dump()));
    console.report(json);
    return code;
}

ExitCode run_check(const Arguments& arguments, Console& console) {
    const CheckOptions options{*arguments.value("--golden"), *arguments.value("--captures"),
                               tolerance_overrides(arguments), arguments.has("--calibrate")};
    check_outputs(arguments, {"--report", "--junit"});
    HtmlReport report(arguments.files[0]);
    const CheckOutcome outcome = run_check(
        suite_of(arguments), options, arguments.has("--report") ? &report : nullptr,
        [&](const Verdict& verdict) {
            console.say(verdict.passed ? "PASS  " + verdict.name
                                       : fmt::format("FAIL  {}: {}", verdict.name, verdict.summary));
        });
    if (arguments.has("--report")) write_file(*arguments.value("--report"), report.page());
    if (arguments.has("--junit"))
        write_file(*arguments.value("--junit"), to_junit(outcome, Path(arguments.files[0]).stem().string()));
    console.say(fmt::format("{} passed, {} failed", outcome.verdicts.size() - outcome.failures(),
                            outcome.failures()));
    console.report(to_json(outcome));
    if (!options.calibrates) return outcome.failures() == 0 ? kSuccess : kImagesDiffer;
    console.say(outcome.proposals.empty() ? "No limit needs to change."
                                          : "If these captures are good, add to the limits in the suite:\n" +
                                                join(outcome.proposals, "\n"));
    return std::ranges::all_of(outcome.verdicts, &Verdict::is_calibrated) ? kSuccess : kImagesDiffer;
}

}  // namespace tehon
