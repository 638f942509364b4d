#pragma once

#include "pipeline/frame_buffers.h"
#include "pipeline/stage.h"

namespace tehon {

/// Lays the fog over a drawn frame.
void apply_fog(const Stage& stage, FrameBuffers& frame, const ProgressCallback& progress);

}  // namespace tehon
