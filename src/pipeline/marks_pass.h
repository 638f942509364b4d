// Marks the pixels along edges, at which correct GPUs may differ.
#pragma once

#include "pipeline/frame_buffers.h"
#include "scene/camera.h"

namespace tehon {

/// The outermost pixels of the region are compared only with those inside it.
void mark_edges(const Camera& camera, FrameBuffers& frame);

}  // namespace tehon
