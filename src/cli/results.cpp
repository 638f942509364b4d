#include "cli/results.h"

#include <nlohmann/json.hpp>

#include "workflow/reports/report.h"
#include "workflow/study/study_report.h"
#include "workflow/study/study_results.h"

namespace tehon {
void print_picture(const RenderOutcome& outcome, const Path& output, Console& console) {
    const Json json = to_json(outcome, output);
    const RenderSettings& settings = outcome.settings;
    std::vector<std::string> facts = {fmt::format("{}{}x{}", outcome.is_part ? "a part of " : "",
                                                  settings.crop.width, settings.crop.height),
                                      name_of(settings.mode) + " mode"};
    for (const Term term : settings.exact) facts.push_back("exact " + name_of(term));
    if (json["samples"] > 1) facts.push_back(json["samples"].dump() + " samples");
    if (outcome.rendering.noise) facts.push_back(fmt::format("noise {:.3g}", *outcome.rendering.noise));
    if (outcome.is_resumed) facts.emplace_back("resumed");
    if (outcome.seconds.render > 0)
        facts.push_back(fmt::format("rendered in {:.3g} s", outcome.seconds.render));
    console.warn(outcome.rendering.warnings);
    console.say(fmt::format("{}: {}", output.string(), join(facts)));
    console.report(json);
}

void print_bake(const Json& baked, Console& console) {
    console.warn(baked["warnings"].get<std::vector<std::string>>());
    const std::string made =
        baked.contains("probes")
            ? fmt::format("{} probes in {} bricks, {} of them unusable", baked["probes"].dump(),
                          baked["bricks"].dump(), baked["unusable"].dump())
            : "a part of the bake";
    console.say(fmt::format("{}: {}, in {:.3g} s", baked["output"].get<std::string>(), made,
                            baked["seconds"].get<double>()));
    console.report(baked);
}

ExitCode print_batch(const BatchOutcome& outcome, Console& console) {
    ExitCode code = kSuccess;
    for (const BatchResult& result : outcome.results) {
        console.warn(result.warnings);
        if (result.error) code = max(code, console.complain(*result.error));
    }
    const Json json = to_json(outcome);
    console.say(fmt::format("{} rendered, {} up to date, {} failed", json["rendered"].dump(),
                            json["skipped"].dump(), json["failed"].dump()));
    console.report(json);
    return code;
}

void print_verdict(const Verdict& verdict, Console& console) {
    const bool needs_reason = !verdict.passed || verdict.is_accepted();
    console.say(fmt::format("{}  {}{}", verdict.passed ? "PASS" : "FAIL", verdict.name,
                            needs_reason ? ": " + verdict.summary : ""));
}

ExitCode finish_check(const CheckOutcome& outcome, const Arguments& arguments, Console& console) {
    console.warn(outcome.warnings);
    if (arguments.has("--junit"))
        write_file(*arguments.value("--junit"), to_junit(outcome.suite_name, outcome.verdicts));
    if (arguments.has("--report")) {
        console.warn(write_html_report(outcome.suite_name, outcome.verdicts,
                                       {*arguments.value("--report"), arguments.has("--report-folder")}));
    }
    console.say(
        fmt::format("{} passed{}, {} failed", outcome.verdicts.size() - outcome.failures(),
                    outcome.accepted() > 0 ? fmt::format(" ({} as accepted)", outcome.accepted()) : "",
                    outcome.failures()));
    if (std::ranges::any_of(outcome.verdicts, [](const Verdict& v) { return !v.commands.accept.empty(); }))
        console.say("If a capture that failed is right as it is, tehon accept keeps it as approved.");
    console.report(to_json(outcome));
    return outcome.failures() == 0 ? kSuccess : kImagesDiffer;
}

void finish_study(const RenderedStudy& rendered, const Path& root, Console& console) {
    StudyFolder folder(root, rendered.inputs);
    const Study study = measure_study(rendered, folder);
    const Json results = to_json(study);
    write_tables(results, folder);
    write_report(study, results, folder);
    console.warn(study.warnings);
    console.say(summary_of(results));
    console.say(fmt::format("The report is {}", (root / "report.html").string()));
    console.report(results);
}
}  // namespace tehon
