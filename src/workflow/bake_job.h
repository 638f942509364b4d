#pragma once

#include "workflow/job.h"

namespace tehon {
/// Bakes the scene's volume, or takes its probe file if it has no grid.
class BakeJob {
public:
    /// Loads the scene, and finds out whether the output can be written.
    BakeJob(SceneRequest request, Path output, JobOptions options);

    /// What its part is labelled with.
    std::string inputs() const;
    /// Writes a .probes, .json or .exr file, or a shard's part.
    Json run();

private:
    Path output_;
    JobOptions options_;
    Cache cache_;
    LoadedScene loaded_;
};

Json merge_bake(const Parts& parts, const Path& output);
}  // namespace tehon
