#pragma once

#include "image/image.h"
#include "pipeline/stage.h"

namespace tehon {

/// Shader mode's passes in order. Returns the scene's crop, with its AOVs and marks.
Image draw_frame(const Stage& stage, const ProgressCallback& progress);

}  // namespace tehon
