#pragma once

#include "image/image.h"
#include "pipeline/frame_buffers.h"

namespace tehon {
struct Rendering {
    Image image;  ///< Linear, with premultiplied alpha.
    int samples = 1;
    std::optional<double> noise;
    size_t non_finite_samples = 0;
    std::vector<std::string> warnings;
    std::vector<PixelStep> pixel_log;
    double bake_seconds = 0;
};
}  // namespace tehon
