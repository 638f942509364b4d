// From the command line to what the workflows take.
#pragma once

#include "cli/arguments.h"
#include "cli/console.h"
#include "workflow/jobs/batch.h"
#include "workflow/regression/check.h"
#include "workflow/study/study_plan.h"

namespace tehon {
/// What -D and the flags that are short for it say, in that order.
std::vector<Node> scene_overrides(const Arguments& arguments);
SceneRequest scene_request(const Arguments& arguments);
std::vector<Node> tolerance_overrides(const Arguments& arguments);
JobOptions job_options(const Arguments& arguments, Console& console);
/// Where the shard of a batch, a sequence, a check or a study writes its manifest; nothing for any other
/// command.
std::optional<Path> manifest_of(const Arguments& arguments, Shard shard);

Suite suite_of(const Arguments& arguments);
/// A suite's cases for `batch`, or a scene's frames for `render`.
Batch batch_of(const Arguments& arguments);
SuiteFolders suite_folders(const Arguments& arguments);
CheckOptions check_options(const Arguments& arguments);
StudyRequest study_request(const Arguments& arguments);

/// Before any work, and so that no input is written over.
void check_outputs(const Arguments& arguments, std::initializer_list<const char*> flags);
/// The same where --report may be among them, and so that no two are one file.
void check_report_outputs(const Arguments& arguments, std::initializer_list<const char*> flags);
}  // namespace tehon
