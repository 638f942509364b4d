#pragma once

#include "base/task.h"
#include "render/rendering.h"

namespace tehon {
class Providers;
class SampledFrame;
class ShaderFrame;
class TracedScene;

/// Optional: faults in the memory that a Render will draw into.
void prepare_frame_memory(const Scene& scene);

/// One picture on its way. The same scene gives the same bits on any number of threads, in any crop, and
/// however the work is paused, restored or shared out.
class Render {
public:
    /// Starts from what the store has saved.
    Render(const Scene& scene, TaskStore& store, Shard shard = {});
    ~Render();

    /// Does what is left of the shard's work.
    void run(Cache& cache, const ProgressCallback& progress);
    const Image& so_far();
    std::vector<std::string> warnings() const;
    /// Once the whole picture's work is done, here or by the shards that it was restored from.
    Rendering finish();

private:
    const Scene& scene_;
    TaskStore& store_;
    std::unique_ptr<ShaderFrame> drawn_;
    std::unique_ptr<SampledFrame> sampled_;
    std::unique_ptr<TracedScene> traced_;
    std::unique_ptr<Providers> providers_;  ///< In shader mode.
};

Rendering render(const Scene& scene, Cache& cache, const ProgressCallback& progress = {});
}  // namespace tehon
