#include "raster/depth_stencil.h"

namespace tehon {
namespace {

Int result_of(StencilOp op, Int stored, int reference) {
    switch (op) {
        case StencilOp::kKeep: break;
        case StencilOp::kZero: return 0;
        case StencilOp::kReplace: return reference;
        case StencilOp::kIncrSat: return min(stored + 1, 255);
        case StencilOp::kDecrSat: return max(stored - 1, 0);
        case StencilOp::kInvert: return stored ^ 255;
        case StencilOp::kIncrWrap: return (stored + 1) & 255;
        case StencilOp::kDecrWrap: return (stored - 1) & 255;
    }
    return stored;
}

Mask test_stencil(const Stencil& stencil, const Stencil::Face& face, Mask lanes, Mask passes_depth,
                  Int& stored) {
    const Mask passes_stencil =
        passes(face.test, Int(stencil.reference & stencil.read_mask), stored & stencil.read_mask);
    const auto after = [&](StencilOp op) { return result_of(op, stored, stencil.reference); };
    const Int result = select(passes_stencil, select(passes_depth, after(face.pass), after(face.depth_fail)),
                              after(face.fail));
    assign(lanes, stored, (result & stencil.write_mask) | (stored & ~stencil.write_mask));
    return lanes & passes_stencil;
}

}  // namespace

Mask test_depth_and_stencil(const RenderState& state, Mask lanes, Mask is_front, Float depth,
                            Float& stored_depth, Int* stored_stencil) {
    lanes &= depth >= 0;
    const Mask passes_depth = passes(state.depth_test, -depth, -stored_depth);
    if (const std::optional<Stencil>& stencil = state.stencil) {
        lanes = test_stencil(*stencil, stencil->front, lanes & is_front, passes_depth, *stored_stencil) |
                test_stencil(*stencil, stencil->back, lanes & !is_front, passes_depth, *stored_stencil);
    }
    lanes &= passes_depth;
    if (state.writes_depth()) assign(lanes, stored_depth, depth);
    return lanes;
}

}  // namespace tehon
