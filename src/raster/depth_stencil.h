// The first half of the output merger: the depth and stencil tests, on a packet of samples or of rays.
#pragma once

#include "math/vector.h"
#include "scene/render_state.h"

namespace tehon {

template <class T>
TEHON_INLINE Mask passes(Compare test, Lanes<T> drawn, Lanes<T> stored) {
    const auto allows = [&](Compare part) { return Mask((int(test) & int(part)) != 0); };
    return (allows(Compare::kLess) & (drawn < stored)) | (allows(Compare::kEqual) & (drawn == stored)) |
           (allows(Compare::kGreater) & (drawn > stored));
}

/// What one unit of a depth offset comes to: a fixed-point buffer's `step`, or if that is 0, the last place
/// of the float `depth`.
TEHON_INLINE Float depth_unit(float step, Float depth) {
    return step > 0 ? Float(step) : bits_as<Float>(bits_as<Int>(depth) & 0x7f800000) * 0x1p-23f;
}

/// Whether a fragment that is hidden now can be dropped before it is shaded, as it will change nothing.
inline bool allows_early_test(const RenderState& state) {
    return !state.stencil && (state.depth_test == Compare::kLEqual || state.depth_test == Compare::kLess);
}

/// Tests the fragments in `lanes`, and updates both buffers. Returns those that pass. Depths are reversed,
/// and what lies past the far plane is clipped. `stored_stencil` may be null if the state has no stencil.
Mask test_depth_and_stencil(const RenderState& state, Mask lanes, Mask is_front, Float depth,
                            Float& stored_depth, Int* stored_stencil);

}  // namespace tehon
