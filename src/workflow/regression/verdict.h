// What is kept of a comparison once its pictures are let go, and the files that hold it for other programs.
#pragma once

#include "workflow/regression/compare_job.h"

namespace tehon {

struct Exhibit;

/// Each is empty where it would not help.
struct Commands {
    std::string folder;  ///< Where their paths start from.
    std::string compare, check, renew, accept;
};

struct Verdict {
    std::string name;
    bool passed = false;
    std::string summary;  ///< One line, if it failed or was accepted.
    std::string text;
    std::shared_ptr<const Json> details;  ///< Null if the pictures could not be compared.
    Commands commands;
    std::string accepted_picture;  ///< If that is what it was judged against, and not the golden.
    bool golden_is_out_of_date = false;
    bool is_calibrated = false;
    double seconds = 0;
    std::shared_ptr<Exhibit> exhibit;  ///< Null unless there is to be a report.

    bool is_accepted() const { return passed && !accepted_picture.empty(); }
};

Verdict verdict_of(const std::string& name, const Comparison& comparison);

/// For a shard's part.
Json record_of(const Verdict& verdict);
Verdict verdict_in(const Json& record);

Json to_json(const Verdict& verdict);
std::string to_junit(const std::string& suite_name, std::span<const Verdict> verdicts);

}  // namespace tehon
