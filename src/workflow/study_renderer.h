#pragma once

#include "base/cost.h"
#include "workflow/render_job.h"
#include "workflow/stamp.h"

namespace tehon {

struct CostedPicture {
    Image image;
    double seconds = 0;  ///< Less any bake.
    Costs costs{};
};

/// Renders a study's pictures. They share models, shaders and bakes, and are kept in a folder for the next
/// run.
class StudyRenderer {
public:
    StudyRenderer(Path folder, ProgressCallback progress)
        : folder_(std::move(folder)), progress_(std::move(progress)) {}

    LoadedScene load(const SceneRequest& request) { return load_scene(request, cache_); }

    /// Replicates differ in their noise, but not in that of the bake.
    CostedPicture render(const SceneRequest& request, size_t replicate = 0);

    size_t rendered = 0, reused = 0;
    LoadLog log;

private:
    void share_bake(const SceneRequest& request, LoadedScene& loaded);

    Path folder_;
    ProgressCallback progress_;
    AssetCache cache_;
    Stamps stamps_;
    std::map<std::string, std::shared_ptr<const ProbeData>> bakes_;
};

}  // namespace tehon
