// From a scene file to a picture on disk.
#pragma once

#include <future>

#include "render/render.h"
#include "workflow/jobs/job.h"

namespace tehon {
struct JobSeconds {
    double load = 0, compile = 0, render = 0, write = 0;

    double total() const { return load + compile + render + write; }
};

struct RenderOutcome {
    /// Its image's metadata says how it was made, and its warnings include those from loading.
    Rendering rendering;
    RenderSettings settings;
    LoadLog log;
    JobSeconds seconds;
    bool is_resumed = false;
    bool is_part = false;  ///< Then there is no image.
};

/// Loads and renders, in memory.
RenderOutcome render_scene(const SceneRequest& request, Cache& cache, const ProgressCallback& progress);

/// The steps are apart so that one picture can be written while the next is rendered.
class RenderJob {
public:
    /// Loads the scene, and finds out whether the output can be written.
    RenderJob(const SceneRequest& request, const Path& output, Cache& cache, const JobOptions& options);

    const Identity& identity() const { return job_->identity(); }
    const std::vector<std::string>& warnings() const { return loaded_.log.warnings; }

    /// A part is written here. With `allows_more_samples`, a long render keeps its last checkpoint.
    void render(bool allows_more_samples = false);
    /// Touches no cache, so it may run on another thread.
    void write();

    RenderOutcome outcome;
    std::map<std::string, std::string> metadata;

private:
    Cache& cache_;
    std::future<void> codecs_loaded_;
    LoadedScene loaded_;
    std::optional<Job> job_;
};

/// Fails unless a file of this name can hold the scene's AOVs.
void check_layers_fit(const RenderSettings& settings, const Path& output);
/// Gives a finished picture its metadata, and puts `earlier_warnings` before its own.
void annotate(RenderOutcome& outcome, std::map<std::string, std::string> metadata,
              const std::vector<std::string>& earlier_warnings);
void write_picture(RenderOutcome& outcome, const Path& output, Durability durability = Durability::kCached);

Json to_json(const JobSeconds& seconds);
Json to_json(const RenderOutcome& outcome, const Path& output);
}  // namespace tehon
