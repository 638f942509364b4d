// Comparing files, and saying how it went.
#pragma once

#include "compare/comparison.h"
#include "load/inputs.h"
#include "workflow/json.h"

namespace tehon {

struct CompareRequest {
    CompareOptions options;
    std::optional<Path> mask;
    std::optional<Path> scene;  ///< The golden's, for the diagnosis.
    double diagnosis_seconds = 10;
};

/// From the keys of a suite's `tolerance`, for which the flags of `compare` are short.
CompareRequest read_compare_request(const Node& tolerance);

Comparison compare_files(const Path& golden, const Path& capture, const CompareRequest& request);

/// A command that repeats a comparison, quoted for a shell.
std::string compare_command(const Path& golden, const Path& capture, const Node& tolerance);

Json to_json(const Comparison& comparison);
/// The verdict, the figures and the margins, for people.
std::string to_text(const Comparison& comparison);
/// Why it failed, in a few sentences on one line.
std::string failure_summary(const Comparison& comparison);

/// FLIP's error map: magma colours, or the errors themselves if the format holds floats.
void write_error_map(const Path& path, const Comparison& comparison);

}  // namespace tehon
