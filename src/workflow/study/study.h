// Each variant of an approximation, measured against its ground truth.
#pragma once

#include "base/cost.h"
#include "compare/error_estimate.h"
#include "workflow/study/study_folder.h"
#include "workflow/study/study_renderer.h"

namespace tehon {
struct StudyRow {
    std::string scene, variant;
    std::vector<std::string> values;  ///< Of the varied keys.
    ErrorEstimate error{};
    Interval flip{};
    double flip_floor = 0;
    bool has_costs = true;
    double seconds = 0;
    Costs costs{};
    std::string viewer;  ///< HTML; empty once the report is full.
};

struct Study {
    std::vector<std::string> keys;
    std::string target;
    std::vector<StudyRow> rows;
    std::vector<std::string> insets;  ///< SVG, for each truth.
    std::vector<std::string> warnings;
    size_t rendered = 0, reused = 0;
};

/// Also writes each truth, variant and error map into DIR/pictures.
Study measure_study(const RenderedStudy& rendered, StudyFolder& folder);
}  // namespace tehon
