// compare and check.
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/requests.h"
#include "cli/results.h"
#include "image/image_file.h"

namespace tehon {
ExitCode run_compare(const Arguments& arguments, Console& console) {
    Node tolerance{{}, std::make_shared<Origin>(Origin{"the command line", "", false})};
    for (const Node& overrides : tolerance_overrides(arguments)) merge_into(tolerance, overrides);
    check_outputs(arguments, {"--diff", "--report"});
    if (arguments.has("--diff")) check_image_path(*arguments.value("--diff"));
    const std::string &golden = arguments.files[0], &capture = arguments.files[1];
    const Comparison comparison = compare_files(golden, capture, read_compare_request(tolerance));
    if (arguments.has("--diff")) write_error_map(*arguments.value("--diff"), comparison);
    if (arguments.has("--report")) {
        Verdict verdict = verdict_of(capture, comparison, compare_command(golden, capture, tolerance));
        verdict.viewer = html_viewer(comparison);
        write_file(*arguments.value("--report"),
                   html_report(fmt::format("{} against {}", capture, golden), {&verdict, 1}));
    }
    console.say(to_text(comparison));
    console.report(to_json(comparison));
    return comparison.passed() ? kSuccess : kImagesDiffer;
}

ExitCode run_check(const Arguments& arguments, Console& console) {
    const CheckOptions options = check_options(arguments);
    const CheckOutcome outcome = run_check(suite_of(arguments), arguments.files[0], options,
                                           [&](const Verdict& verdict) { print_verdict(verdict, console); });
    const ExitCode code = finish_check(outcome, arguments, console);
    if (!options.calibrates) return code;
    console.say(outcome.proposals.empty() ? "No limit needs to change."
                                          : "If these captures are good, add to the limits in the suite:\n" +
                                                join(outcome.proposals, "\n"));
    return std::ranges::all_of(outcome.verdicts, &Verdict::is_calibrated) ? kSuccess : kImagesDiffer;
}
}  // namespace tehon
