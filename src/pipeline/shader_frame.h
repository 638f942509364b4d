#pragma once

#include "pipeline/frame_buffers.h"
#include "pipeline/stage.h"

namespace tehon {

/// Shader mode's passes in order. The image is the scene's crop, with its AOVs and marks.
FrameBuffers draw_frame(const Stage& stage, const ProgressCallback& progress);

}  // namespace tehon
