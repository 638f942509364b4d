#pragma once

#include <array>
#include <optional>

#include "gl.hpp"

namespace gpu {

struct StencilFace {
    GLenum compare = GL_ALWAYS;
    GLenum pass = GL_KEEP, fail = GL_KEEP, depth_fail = GL_KEEP;

    bool operator==(const StencilFace&) const = default;
};

struct Stencil {
    int reference = 0, read_mask = 255, write_mask = 255;
    StencilFace front;
    std::optional<StencilFace> back;  ///< or else the front's

    bool operator==(const Stencil&) const = default;
};

struct Equation {
    GLenum source = GL_SRC_ALPHA, destination = GL_ONE_MINUS_SRC_ALPHA, operation = GL_FUNC_ADD;

    bool operator==(const Equation&) const = default;
};

struct Blend {
    Equation color;
    std::optional<Equation> alpha;  ///< or else alpha gathers how much of the background is hidden

    bool operator==(const Blend&) const = default;
};

/// What happens to a fragment after its shader. The default is that of a plain opaque surface.
struct RenderState {
    GLenum depth_test = GL_LEQUAL;
    bool writes_depth = true;
    std::array<float, 2> depth_offset{};  ///< factor and units
    std::optional<Stencil> stencil;
    std::array<bool, 4> color_mask{true, true, true, true};
    std::optional<Blend> blend;
    bool alpha_to_coverage = false;

    bool operator==(const RenderState&) const = default;
};

/// Sets every part of it. The default state also lets a clear reach every bit.
void set_state(const RenderState& state);

}  // namespace gpu
