// Compares a whole suite, one pair of pictures at a time.
#pragma once

#include "workflow/job.h"
#include "workflow/report.h"
#include "workflow/suite.h"

namespace tehon {

struct CheckOptions {
    Path golden, captures;
    std::vector<Node> tolerance_overrides;
    bool calibrates = false;
    bool shows_failures = false;  ///< Whether their verdicts carry the pictures.
    std::optional<Shard> shard;
    std::optional<Path> part;  ///< Where a shard writes its verdicts, for `tehon merge`.
};

struct CheckOutcome {
    std::string suite_name;
    std::vector<Verdict> verdicts;
    /// For a suite file: the limits under which every capture would pass.
    std::vector<std::string> proposals;

    size_t failures() const { return size_t(std::ranges::count(verdicts, false, &Verdict::passed)); }
};

/// Carries on past any failure.
CheckOutcome run_check(const Suite& suite, const Path& file, const CheckOptions& options,
                       const std::function<void(const Verdict&)>& finished);
CheckOutcome merge_check(const Parts& parts);

Json to_json(const CheckOutcome& outcome);
std::string to_junit(const CheckOutcome& outcome);

}  // namespace tehon
