// Compares a whole suite, one pair of pictures at a time.
#pragma once

#include "workflow/jobs/job.h"
#include "workflow/regression/case_commands.h"
#include "workflow/regression/verdict.h"

namespace tehon {

struct CheckOptions {
    SuiteFolders folders;
    bool calibrates = false;
    std::optional<Path> report, junit;
    std::optional<Shard> shard;
    std::optional<Path> part;  ///< Where a shard writes its verdicts, for `tehon merge`.
};

struct CheckOutcome {
    std::string suite_name;
    std::vector<Verdict> verdicts;
    /// For a suite file: the limits under which every capture would pass.
    std::vector<std::string> proposals;
    std::vector<std::string> warnings;

    size_t failures() const { return size_t(std::ranges::count(verdicts, false, &Verdict::passed)); }
    size_t accepted() const { return size_t(std::ranges::count_if(verdicts, &Verdict::is_accepted)); }
};

/// Carries on past any failure. The verdicts have exhibits if there is to be a report or a part.
CheckOutcome run_check(const Suite& suite, const CheckOptions& options,
                       const std::function<void(const Verdict&)>& finished);
CheckOutcome merge_check(const Parts& parts);

Json to_json(const CheckOutcome& outcome);

}  // namespace tehon
