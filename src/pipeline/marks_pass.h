// Marks the pixels at which correct GPUs may differ.
#pragma once

#include "image/marks.h"
#include "pipeline/fragment.h"
#include "pipeline/frame_buffers.h"
#include "pipeline/pass.h"

namespace tehon {

/// What makes a fragment fragile whatever its neighbours are, as a Fragility.
Float own_fragility(const Scene& scene, const Passes& passes, const Fragment& fragment);

/// A word that tells whether an edge runs between two pixels: a coarse normal, and the shadow and toon
/// states.
Float edge_key(const Fragment& fragment);

/// Raises the marks along edges. The outermost pixels of the region are compared only with those inside it.
void mark_edges(const Camera& camera, FrameBuffers& frame);

}  // namespace tehon
