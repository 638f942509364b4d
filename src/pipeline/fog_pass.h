#pragma once

#include "fog/stepped_fog.h"
#include "pipeline/frame_buffers.h"
#include "pipeline/stage.h"

namespace tehon {

/// Steps through the fog along one packet of rays, with the scene's shadows.
void find_fog(const Stage& stage, UInt stream, FogRay& ray);

/// Lays the fog over a drawn frame.
void apply_fog(const Stage& stage, FrameBuffers& frame, const ProgressCallback& progress);

}  // namespace tehon
