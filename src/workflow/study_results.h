// A study's tables and figures.
#pragma once

#include "workflow/study.h"

namespace tehon {

/// Such as flip=0.02.
struct Target {
    std::string column;
    double limit;
};

Target parse_target(const std::string& text);

/// The rows, the cost that they are ranked by, and each scene's cheapest variant within the target.
Json to_json(const Study& study, const std::optional<Target>& target);

/// For people.
std::string summary_of(const Json& results);

/// results.csv, .json and .tex, the figures, and report.html.
void write_results(const Study& study, const Json& results, const Path& folder);

}  // namespace tehon
