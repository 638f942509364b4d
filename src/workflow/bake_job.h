#pragma once

#include "workflow/render_job.h"

namespace tehon {

/// Bakes the scene's volume, or takes its probe file if it has no grid, and writes a .probes, .json or .exr
/// file.
Json bake_to_file(SceneRequest request, const Path& output, const ProgressCallback& progress);

}  // namespace tehon
