#include "render_state.hpp"

namespace gpu {
namespace {

void enable_if(bool condition, GLenum capability) {
    condition ? glEnable(capability) : glDisable(capability);
}

void set_stencil(const Stencil& stencil) {
    const auto set_face = [&](GLenum side, const StencilFace& face) {
        glStencilFuncSeparate(side, face.compare, stencil.reference, stencil.read_mask);
        glStencilOpSeparate(side, face.fail, face.depth_fail, face.pass);
    };
    set_face(GL_FRONT, stencil.front);
    set_face(GL_BACK, stencil.back.value_or(stencil.front));
    glStencilMask(stencil.write_mask);
}

void set_blend(const Blend& blend) {
    const Equation alpha = blend.alpha.value_or(Equation{.source = GL_ONE});
    glBlendFuncSeparate(blend.color.source, blend.color.destination, alpha.source, alpha.destination);
    glBlendEquationSeparate(blend.color.operation, alpha.operation);
}

}  // namespace

void set_state(const RenderState& state) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(state.depth_test);
    glDepthMask(state.writes_depth);
    const auto [factor, units] = state.depth_offset;
    enable_if(factor != 0 || units != 0, GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(factor, units);

    enable_if(state.stencil.has_value(), GL_STENCIL_TEST);
    set_stencil(state.stencil.value_or(Stencil{}));

    const auto [red, green, blue, alpha] = state.color_mask;
    glColorMask(red, green, blue, alpha);
    enable_if(state.blend.has_value(), GL_BLEND);
    set_blend(state.blend.value_or(Blend{}));

    enable_if(state.alpha_to_coverage, GL_SAMPLE_ALPHA_TO_COVERAGE);
    enable_if(state.alpha_to_coverage && !state.blend, GL_SAMPLE_ALPHA_TO_ONE);
}

}  // namespace gpu
