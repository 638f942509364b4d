#pragma once

#include "pipeline/frame_buffers.h"
#include "pipeline/stage.h"

namespace tehon {

/// Draws each probe as a white ball lit by its own coefficients, or in red if it is unusable.
void draw_probe_overlay(const Stage& stage, FrameBuffers& frame);

}  // namespace tehon
