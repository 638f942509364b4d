#include "workflow/regression/check.h"

#include "base/stopwatch.h"
#include "compare/calibration.h"
#include "image/image_file.h"
#include "workflow/jobs/manifest.h"
#include "workflow/regression/suite_judge.h"
#include "workflow/reports/report_folder.h"

namespace tehon {
namespace {

std::optional<Manifest> manifest_for(const Suite& suite, const SuiteJudge& judge,
                                     const CheckOptions& options) {
    if (!options.part) return {};
    std::string inputs;
    for (const Case& item : suite.cases)
        inputs += fmt::format("case {} within {}\n", item.label(), judge.tolerance_of(item).to_text());
    return Manifest(*options.part, JobKind::kCheck, options.shard.value_or(Shard{}), inputs,
                    suite.cases.size());
}

/// Whichever of the two files opens, where they could not be compared.
Exhibit exhibit_of_files(const CaseJudgement& j) {
    Exhibit exhibit;
    for (const auto& [caption, file] : {std::pair{"Golden", j.golden}, {"Capture", j.capture}}) {
        try {
            if (!file.empty())
                exhibit.stills.push_back(
                    still_of(caption, read_image(file), j.request.options.selection.layer));
        } catch (const Error& error) {
            // The verdict has said what is wrong with the file.
            if (error.blame() != Error::Blame::kInput) throw;
        }
    }
    return exhibit;
}

/// An accepted capture is shown against the golden, since that is what was let through.
Exhibit exhibit_of(const CaseJudgement& j, Detail of_failure) {
    if (!j.comparison) return exhibit_of_files(j);
    const Tolerance& tolerance = j.request.options.tolerance;
    if (j.verdict.passed)
        return exhibit_of(*j.comparison,
                          {tolerance, j.verdict.is_accepted() ? Detail::kStills : Detail::kThumbnail});
    return j.nearer_comparison ? exhibit_of(*j.nearer_comparison, {tolerance, of_failure, "Accepted"})
                               : exhibit_of(*j.comparison, {tolerance, of_failure});
}

}  // namespace

CheckOutcome run_check(const Suite& suite, const CheckOptions& options,
                       const std::function<void(const Verdict&)>& finished) {
    SuiteJudge judge(suite, options.folders);
    std::vector<Path> outputs;
    for (const std::optional<Path>& output : {options.report, options.junit, options.part}) {
        if (output) outputs.push_back(*output);
    }
    judge.refuse_outputs(outputs);
    std::optional<Manifest> manifest = manifest_for(suite, judge, options);

    CheckOutcome outcome{options.folders.suite.stem().string()};
    std::map<std::string, Calibration> calibrations;
    size_t value_bytes = 0;
    for (size_t index = 0; index < suite.cases.size(); ++index) {
        if (options.shard && !options.shard->owns(index)) continue;
        const Case& item = suite.cases[index];
        for (const FoundPicture& capture : judge.captures_of(item)) {
            fail_if_stopped();
            const Stopwatch clock;
            CaseJudgement j = judge.judge(item, capture);
            Verdict& verdict = j.verdict;
            verdict.is_calibrated = options.calibrates && j.could_pass();
            if (verdict.is_calibrated && !verdict.is_accepted()) {
                Calibration& calibration =
                    calibrations.try_emplace(item.tolerance_key, j.request.options.tolerance).first->second;
                if (const std::optional<std::string> refusal = calibration.include(*j.comparison)) {
                    verdict.is_calibrated = false;
                    verdict.summary = *refusal + " " + verdict.summary;
                }
            }
            verdict.seconds = clock.seconds();

            // A part must hold all that it has, and a report can move it to its folder.
            const bool is_full = manifest && value_bytes > kMostHeldBytes;
            if (options.report || manifest) {
                verdict.exhibit =
                    std::make_shared<Exhibit>(exhibit_of(j, is_full ? Detail::kStills : Detail::kValues));
                value_bytes += verdict.exhibit->values.size;
            }
            if (is_full && !verdict.passed)
                judge.warnings.emplace_back(
                    "the part is full, so its later failures have only still pictures");
            if (manifest)
                manifest->add_record(index, {{"suite", outcome.suite_name}, {"verdict", record_of(verdict)}});
            if (options.report && value_bytes > kMostHeldBytes)
                ReportFolder(*options.report).take(verdict.exhibit->values);
            finished(outcome.verdicts.emplace_back(std::move(verdict)));
        }
    }
    for (const auto& [key, calibration] : calibrations) {
        if (!calibration.proposal().empty())
            outcome.proposals.push_back(fmt::format("{} = {{ {} }}", key, calibration.proposal()));
    }
    if (manifest) manifest->write();
    outcome.warnings = std::move(judge.warnings);
    return outcome;
}

CheckOutcome merge_check(const Parts& parts) {
    CheckOutcome outcome;
    for (const JoinedManifests joined(parts); const auto& [index, records] : joined.records) {
        outcome.suite_name = records[0].at("suite");
        for (const Json& record : records) outcome.verdicts.push_back(verdict_in(record.at("verdict")));
    }
    return outcome;
}

Json to_json(const CheckOutcome& outcome) {
    Json json = {{"passed", outcome.failures() == 0},
                 {"total", outcome.verdicts.size()},
                 {"failed", outcome.failures()},
                 {"accepted", outcome.accepted()}};
    for (const Verdict& verdict : outcome.verdicts) json["cases"].push_back(to_json(verdict));
    if (std::ranges::any_of(outcome.verdicts, &Verdict::is_calibrated)) json["proposals"] = outcome.proposals;
    return json;
}

}  // namespace tehon
