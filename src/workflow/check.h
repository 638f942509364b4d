// Compares a whole suite, one pair of pictures at a time.
#pragma once

#include "workflow/report.h"
#include "workflow/suite.h"

namespace tehon {

struct CheckOptions {
    Path golden, captures;
    std::vector<Node> tolerance_overrides;
    bool calibrates = false;
};

struct CheckOutcome {
    std::vector<Verdict> verdicts;
    /// For a suite file: the limits under which every capture would pass.
    std::vector<std::string> proposals;

    size_t failures() const { return size_t(std::ranges::count(verdicts, false, &Verdict::passed)); }
};

/// Carries on past any failure. `report` may be null.
CheckOutcome run_check(const Suite& suite, const CheckOptions& options, HtmlReport* report,
                       const std::function<void(const Verdict&)>& finished);

Json to_json(const CheckOutcome& outcome);
std::string to_junit(const CheckOutcome& outcome, const std::string& suite_name);

}  // namespace tehon
