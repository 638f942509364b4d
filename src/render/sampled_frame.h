#pragma once

#include "pipeline/stage.h"
#include "render/render.h"

namespace tehon {

/// Path mode, or shader mode with exact coverage: many rays through each pixel.
Rendering sample_frame(const Stage& stage, const ProgressCallback& progress);

}  // namespace tehon
