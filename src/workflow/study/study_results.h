// A study's tables.
#pragma once

#include "workflow/study/study.h"

namespace tehon {
/// Such as flip=0.02.
struct Target {
    std::string column;
    double limit;
};

Target parse_target(const std::string& text);

/// The rows, the cost that they are ranked by, and each scene's cheapest variant within the target.
Json to_json(const Study& study);

/// For people.
std::string summary_of(const Json& results);

/// results.csv, .json and .tex.
void write_tables(const Json& results, StudyFolder& folder);
}  // namespace tehon
