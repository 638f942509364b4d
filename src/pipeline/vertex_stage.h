#pragma once

#include "pipeline/fragment.h"
#include "pipeline/stage.h"

namespace tehon {

/// Does what a vertex shader would besides placing the vertex: probes and distance fog, where the scene
/// or the material has them there.
void run_vertex_stage(const Stage& stage, const Triangles& triangles, Vec2 weights, Mask lanes,
                      Fragment& fragment);

}  // namespace tehon
