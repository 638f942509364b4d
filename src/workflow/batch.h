// Renders a suite's goldens.
#pragma once

#include "workflow/render_job.h"
#include "workflow/suite.h"

namespace tehon {

inline constexpr const char* kPlatformKey = "tehon_platform";

struct BatchOptions {
    Path folder;
    std::vector<Node> overrides;
    bool force = false;
    bool keep_going = false;
};

struct BatchResult {
    enum class State { kRendered, kUpToDate, kFailed };

    std::string label;
    Path output;
    State state = State::kRendered;
    double seconds = 0;
    std::vector<std::string> warnings;
    std::optional<Error> error;
};

template <>
inline constexpr auto kNames<BatchResult::State> = std::array{"rendered", "up-to-date", "failed"};

/// Calls `finished` after each case. A case is skipped if every file that it read, its settings, tehon's
/// version and its picture are all as they were when it was rendered.
std::vector<BatchResult> run_batch(const Suite& suite, const BatchOptions& options,
                                   const ProgressCallback& progress,
                                   const std::function<void(const BatchResult&)>& finished);

Json to_json(const std::vector<BatchResult>& results);

}  // namespace tehon
