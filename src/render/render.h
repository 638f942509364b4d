#pragma once

#include "base/progress.h"
#include "image/image.h"
#include "pipeline/frame_buffers.h"
#include "scene/scene.h"

namespace tehon {

struct Rendering {
    Image image;  ///< Linear, with premultiplied alpha.
    int samples = 1;
    std::optional<double> noise;
    size_t non_finite_samples = 0;
    std::vector<std::string> warnings;
    std::vector<PixelStep> pixel_log;
    double seconds = 0;
};

/// Optional: faults in the memory that render() will draw into.
void prepare_frame_memory(const Scene& scene);

/// The same scene gives the same bits on any number of threads, and in any crop.
Rendering render(const Scene& scene, const ProgressCallback& progress = {});

}  // namespace tehon
