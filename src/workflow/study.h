// Each variant of an approximation, against its ground truth.
#pragma once

#include "base/cost.h"
#include "compare/error_estimate.h"
#include "workflow/render_job.h"

namespace tehon {

struct StudyRequest {
    Path file;  ///< A scene or a suite.
    Path folder;
    std::vector<Node> overrides;
    std::vector<Node> truth_overrides;  ///< Choose the truth; if empty, the varied keys do.
    std::vector<std::string>
        varied;  ///< Each is "key=a,b,c". With none, the study is the scene's error budget.
    std::vector<std::string> pictures;  ///< From other renderers.
    double truth_seconds = 30;          ///< For refining each truth.
};

struct StudyRow {
    std::string scene, variant;
    std::vector<std::string> values;  ///< Of the varied keys.
    ErrorEstimate error{};
    double flip = 0, flip_floor = 0;
    bool is_rendered = true;  ///< Else it has no costs.
    double seconds = 0;
    Costs costs{};
    std::string viewer;  ///< HTML; empty once the report is full.
};

struct Study {
    std::vector<std::string> keys;
    std::vector<StudyRow> rows;
    std::vector<std::string> warnings;
    size_t rendered = 0, reused = 0;
};

/// Also writes each truth, variant and error map.
Study run_study(const StudyRequest& request, const ProgressCallback& progress);

}  // namespace tehon
