#pragma once

#include "workflow/job.h"

namespace tehon {
/// Each path is a part, or a folder of .part files. Fails unless they are all of one job's shards, once each.
Parts open_parts(const std::vector<Path>& paths);
}  // namespace tehon
