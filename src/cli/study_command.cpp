#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "workflow/study_results.h"

namespace tehon {

ExitCode run_study(const Arguments& arguments, Console& console) {
    // The flags that choose the truth are not the variants'.
    Arguments of_variants = arguments, of_truth;
    for (const char* flag : {"--exact", "--mode"}) of_truth.options.insert(of_variants.options.extract(flag));
    of_variants.options.erase("--time-limit");
    StudyRequest request{arguments.files[0],           *arguments.value("--output"),
                         scene_overrides(of_variants), scene_overrides(of_truth),
                         arguments.values("--vary"),   arguments.values("--picture")};
    request.truth_seconds = arguments.number("--time-limit", 0, 1e9).value_or(request.truth_seconds);
    const std::optional<Target> target =
        arguments.has("--target") ? std::optional(parse_target(*arguments.value("--target"))) : std::nullopt;
    const Study study = run_study(request, console.progress());
    const Json results = to_json(study, target);
    write_results(study, results, request.folder);
    console.warn(study.warnings);
    console.say(summary_of(results));
    console.say(fmt::format("The report is {}", (request.folder / "report.html").string()));
    console.report(results);
    return kSuccess;
}

}  // namespace tehon
