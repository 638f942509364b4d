#pragma once

#include "base/task.h"
#include "render/pixel_sampler.h"
#include "render/rendering.h"
#include "render/sample_film.h"

namespace tehon {
/// Path mode, or shader mode with exact coverage: many rays through each pixel, in rounds over the whole
/// picture.
class SampledFrame {
public:
    SampledFrame(const RenderSettings& settings, TaskStore& store, Shard shard);

    void sample(const RaySource& source, const ProgressCallback& progress);
    const Image& so_far();
    Rendering finish();

private:
    void run_round(const RaySource& source, int goal, Progress& progress);

    const RenderSettings& settings_;
    Image image_;
    std::vector<int> surface_channels_;
    SampleFilm film_;
    Task task_;  ///< Its items are the pixels, and its levels their samples.
    std::atomic<size_t> not_finite_ = 0;
};
}  // namespace tehon
