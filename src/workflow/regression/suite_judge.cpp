#include "workflow/regression/suite_judge.h"

#include "workflow/jobs/batch.h"
#include "workflow/jobs/protected_files.h"
#include "workflow/regression/scene_diagnosis.h"

namespace tehon {
namespace {

bool lacks_platform_settings(const Case& item, const Comparison& comparison) {
    const auto& metadata = comparison.pair.golden.metadata;
    return item.platform_changes_scene && metadata.contains(kPlatformKey) &&
           metadata.at(kPlatformKey) != item.platform;
}

void fail_with(Verdict& verdict, const std::string& reason) {
    verdict.passed = false;
    verdict.summary = reason;
    verdict.text =
        verdict.details ? fmt::format("{}\nAgainst that golden:\n{}", reason, verdict.text) : reason;
}

/// A capture that passes against any accepted picture passes. One that fails is told against the nearest.
void judge_against_accepted(CaseJudgement& j) {
    for (const Path& picture : j.accepted->valid) {
        Comparison made = j.accepted->compare(picture, j.capture, j.request);
        const Comparison& nearest = j.nearer_comparison ? *j.nearer_comparison : *j.comparison;
        const auto distance = [](const Comparison& c) {
            return std::pair{c.tally.over(), c.metrics.values.at(Metric::kRmse)};
        };
        if (!made.passed() && distance(made) >= distance(nearest)) continue;
        j.verdict = verdict_of(j.verdict.name, made);
        j.verdict.accepted_picture = picture.string();
        j.verdict.summary =
            made.passed()
                ? fmt::format("It differs from the golden, and matches the accepted {}.", picture.string())
                : fmt::format("Against the accepted {}: {}", picture.string(), j.verdict.summary);
        j.verdict.text = fmt::format("Against {}:\n{}", picture.string(), j.verdict.text);
        j.nearer_comparison = std::move(made);
        if (j.verdict.passed) return;
    }
}

void note_lapsed(CaseJudgement& j) {
    if (j.accepted->valid.empty() && !j.accepted->lapsed.empty()) {
        const std::string note = fmt::format("The accepted {} has lapsed, since the golden has changed.",
                                             j.accepted->lapsed[0].string());
        j.verdict.summary += " " + note;
        j.verdict.text += "\n" + note;
    }
}

}  // namespace

SuiteJudge::SuiteJudge(const Suite& suite, SuiteFolders folders)
    : suite_(suite),
      folders_(std::move(folders)),
      whole_suite_(load_suite({folders_.suite})),
      goldens_(folders_.golden, folders_.captures, whole_suite_),
      captures_(folders_.captures, folders_.golden, whole_suite_) {
    const std::string& platform = suite.cases.front().platform;
    if (platform.empty() || platform != suite.cases.back().platform) return;
    captures_name_the_platform_ =
        FoundPicture{(folders_.captures / "").lexically_normal().parent_path().filename() / ""}.belongs_to(
            platform);
    takes_general_captures_ = captures_name_the_platform_ || !captures_.is_sorted_by_platform();
    if (takes_general_captures_ && !captures_name_the_platform_)
        warnings.push_back(
            fmt::format("{0} has no folder {1}, so the pictures at its top are taken as those of {1}",
                        folders_.captures.string(), platform));
}

void SuiteJudge::refuse_outputs(std::span<const Path> outputs) const {
    if (std::ranges::none_of(outputs, [](const Path& output) { return std::filesystem::exists(output); }))
        return;
    ProtectedFiles inputs;
    for (const Path& capture : captures_.all_pictures()) inputs.add(capture);
    for (const Path& golden : goldens_.all_pictures()) {
        inputs.add(golden);
        if (!std::filesystem::is_directory(accepted_folder(golden))) continue;
        for (const auto& entry : std::filesystem::directory_iterator(accepted_folder(golden)))
            inputs.add(entry.path());
    }
    for (const Case& item : suite_.cases) {
        inputs.add(item.scene.file);
        if (const std::optional<Path> mask = read_compare_request(tolerance_of(item)).mask) inputs.add(*mask);
    }
    for (const Path& output : outputs) inputs.refuse(output);
}

Node SuiteJudge::tolerance_of(const Case& item) const {
    Node tolerance = item.tolerance;
    for (const Node& overrides : folders_.tolerance_overrides) merge_into(tolerance, overrides);
    return tolerance;
}

std::vector<FoundPicture> SuiteJudge::captures_of(const Case& item) const {
    std::vector<FoundPicture> found = captures_.own_pictures(item);
    if (found.empty() && (item.platform.empty() || takes_general_captures_)) {
        found = captures_.general_pictures(item);
        // A folder or a suffix may be another platform's, though the suite has not heard of it.
        std::erase_if(found, [&](const FoundPicture& picture) {
            return !item.platform.empty() && !captures_name_the_platform_ &&
                   (picture.path.has_parent_path() || !picture.suffix.empty());
        });
    }
    if (found.empty()) found.emplace_back();
    return found;
}

/// Of several goldens, the one named and placed as the capture is; of those, the one in the case's format.
std::optional<FoundPicture> SuiteJudge::golden_for(const Case& item, const FoundPicture& capture) const {
    std::vector<FoundPicture> found = goldens_.own_pictures(item);
    if (found.empty()) found = goldens_.general_pictures(item);
    std::erase_if(found, [&](const FoundPicture& golden) {
        return !golden.suffix.empty() && !capture.suffix.empty() && golden.suffix != capture.suffix;
    });
    const auto prefer = [&](const auto& is_better) {
        if (std::ranges::any_of(found, is_better)) std::erase_if(found, std::not_fn(is_better));
    };
    prefer([&](const FoundPicture& golden) { return golden.suffix == capture.suffix; });
    prefer(
        [&](const FoundPicture& golden) { return golden.path.parent_path() == capture.path.parent_path(); });
    prefer([&](const FoundPicture& golden) { return extension_of(golden.path) == "." + item.format; });
    if (found.size() > 1 && !capture.path.empty())
        fail("the golden could be {} or {}, in {}", found[0].path.string(), found[1].path.string(),
             goldens_.root().string());
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

void SuiteJudge::compare(const Case& item, const FoundPicture& capture, CaseJudgement& j) const {
    if (j.capture.empty()) {
        fail("there is no capture named {}{} in {}", item.name,
             item.platform.empty() ? "" : " for " + item.platform, folders_.captures.string());
    }
    j.comparison = compare_files(j.golden, j.capture, j.request);
    j.verdict = verdict_of(j.verdict.name, *j.comparison);
    if (j.verdict.passed || !j.could_pass()) return;
    j.accepted.emplace(j.golden, item, capture);
    judge_against_accepted(j);
    if (j.nearer_comparison) return;
    diagnose_with_scene(*j.comparison, item.scene, j.request.diagnosis_seconds);
    j.verdict = verdict_of(j.verdict.name, *j.comparison);
    note_lapsed(j);
}

CaseJudgement SuiteJudge::judge(const Case& item, const FoundPicture& capture) {
    const bool has_siblings = captures_of(item).size() > 1;
    const Node tolerance = tolerance_of(item);
    const CaseCommands commands(folders_, whole_suite_, item);
    CaseJudgement j{.verdict = {has_siblings ? fmt::format("{} [{}]", item.label(), capture.path.string())
                                             : item.label()},
                    .capture = capture.path.empty() ? Path() : folders_.captures / capture.path,
                    .request = read_compare_request(tolerance)};
    Freshness freshness;
    bool renews_platform = true;
    try {
        if (const std::optional<FoundPicture> golden = golden_for(item, capture)) {
            j.golden = folders_.golden / golden->path;
            renews_platform = item.platform_changes_scene || golden->belongs_to(item.platform);
            freshness = stamps_.freshness_of(j.golden, item.scene);
        } else if (!j.capture.empty()) {
            fail("there is no golden named {} in {}; run {}", item.name, folders_.golden.string(),
                 commands.renew(true, {}));
        }
        compare(item, capture, j);
    } catch (const Error& error) {
        j.verdict = {j.verdict.name};
        j.comparison.reset();
        j.nearer_comparison.reset();
        fail_with(j.verdict, error.what());
    }

    const std::string renew = commands.renew(renews_platform, freshness.flags);
    if (freshness.state == Freshness::State::kUnverified)
        warnings.push_back("some goldens may be out of date, and that cannot be told here: " +
                           freshness.reason);
    const bool is_for_other_platform = j.comparison && lacks_platform_settings(item, *j.comparison);
    if (!j.capture.empty() && (is_for_other_platform || freshness.state == Freshness::State::kOutOfDate)) {
        j.verdict.golden_is_out_of_date = true;
        fail_with(j.verdict,
                  fmt::format("The golden {} is out of date: {}. To renew it, run {}", j.golden.string(),
                              is_for_other_platform ? "it lacks this platform's settings" : freshness.reason,
                              renew));
    }

    Commands& suggested = j.verdict.commands = {std::filesystem::current_path().string()};
    suggested.check = commands.check();
    if (!j.golden.empty() && !j.capture.empty())
        suggested.compare = compare_command(j.golden, j.capture, tolerance);
    if (j.verdict.passed) return j;
    if (j.golden.empty() || !j.capture.empty()) suggested.renew = renew;
    if (j.could_pass()) suggested.accept = commands.accept(has_siblings ? j.capture : Path());
    return j;
}

}  // namespace tehon
