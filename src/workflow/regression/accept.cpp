#include "workflow/regression/accept.h"

#include <nlohmann/json.hpp>

#include "base/interrupt.h"
#include "workflow/regression/suite_judge.h"

namespace tehon {
namespace {

using ChosenCaptures = std::vector<std::pair<const Case*, FoundPicture>>;

ChosenCaptures chosen_captures(const Suite& suite, const SuiteJudge& judge, std::span<const Path> only) {
    ChosenCaptures all, named;
    for (const Case& item : suite.cases) {
        for (const FoundPicture& capture : judge.captures_of(item)) all.emplace_back(&item, capture);
    }
    for (const Path& file : only) {
        const size_t before = named.size();
        std::ranges::copy_if(all, std::back_inserter(named), [&](const auto& chosen) {
            std::error_code is_missing;
            return !chosen.second.path.empty() &&
                   std::filesystem::equivalent(judge.folders().captures / chosen.second.path, file,
                                               is_missing);
        });
        if (named.size() == before) fail("--only: {} is not a capture of these cases", file.string());
    }
    return only.empty() ? all : named;
}

Acceptance acceptance_of(const CaseJudgement& j) {
    const Verdict& verdict = j.verdict;
    if (verdict.passed) return {verdict.name, Acceptance::State::kPasses};
    if (!j.could_pass()) return {verdict.name, Acceptance::State::kRefused, {}, verdict.summary};
    return {verdict.name, Acceptance::State::kAccepted, j.accepted.value().add(j.capture), verdict.summary};
}

}  // namespace

AcceptOutcome run_accept(const Suite& suite, const SuiteFolders& folders, std::span<const Path> only,
                         const std::function<void(const Acceptance&)>& finished) {
    SuiteJudge judge(suite, folders);
    AcceptOutcome outcome;
    for (const auto& [item, capture] : chosen_captures(suite, judge, only)) {
        fail_if_stopped();
        finished(outcome.cases.emplace_back(acceptance_of(judge.judge(*item, capture))));
    }
    outcome.warnings = std::move(judge.warnings);
    return outcome;
}

Json to_json(const AcceptOutcome& outcome) {
    Json json = {{"accepted", outcome.count(Acceptance::State::kAccepted)},
                 {"passed", outcome.count(Acceptance::State::kPasses)},
                 {"refused", outcome.count(Acceptance::State::kRefused)}};
    for (const Acceptance& each : outcome.cases) {
        Json& item = json["cases"].emplace_back(Json{{"name", each.name}, {"state", name_of(each.state)}});
        if (!each.picture.empty()) item["picture"] = each.picture.string();
        if (!each.reason.empty()) item["reason"] = each.reason;
    }
    return json;
}

}  // namespace tehon
