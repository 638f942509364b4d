// How each kind of job ends, whether it was run here or merged from shards.
#pragma once

#include "cli/arguments.h"
#include "cli/console.h"
#include "workflow/jobs/batch.h"
#include "workflow/regression/check.h"
#include "workflow/study/study_renderer.h"

namespace tehon {
void print_picture(const RenderOutcome& outcome, const Path& output, Console& console);
void print_bake(const Json& baked, Console& console);
/// The failures once more, and the counts. The exit code is the worst failure's.
ExitCode print_batch(const BatchOutcome& outcome, Console& console);

void print_verdict(const Verdict& verdict, Console& console);
/// Also writes what --report and --junit ask for.
ExitCode finish_check(const CheckOutcome& outcome, const Arguments& arguments, Console& console);
/// Measures it, and writes its tables and report.
void finish_study(const RenderedStudy& rendered, const Path& root, Console& console);
}  // namespace tehon
