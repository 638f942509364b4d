#pragma once

#include "workflow/jobs/job.h"

namespace tehon {
/// Bakes the scene's volume, or takes its probe file if it has no grid.
class BakeJob {
public:
    /// Loads the scene, and finds out whether the output can be written.
    BakeJob(SceneRequest request, const Path& output, const JobOptions& options);

    const Identity& identity() const { return job_->identity(); }
    /// Writes a .probes, .json or .exr file, or a shard's part.
    Json run();

private:
    Cache cache_;
    LoadedScene loaded_;
    std::optional<Job> job_;
};

Json merge_bake(const Parts& parts, const Path& output);
}  // namespace tehon
