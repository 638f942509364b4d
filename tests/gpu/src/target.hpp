#pragma once

#include <vector>

#include "gl.hpp"
#include "scene.hpp"

namespace gpu {

/// The colour, depth and stencil buffers of a frame.
class Target {
public:
    Target(Size size, Format format, int samples, bool with_stencil);

    /// Draws to all the buffers.
    void bind_with_depth() const;

    /// Draws to the colour buffer alone, and offers the depth buffer as a texture. Not for several samples.
    void bind_without_depth() const;

    /// Averages each pixel's samples, if it has several.
    void resolve() const;

    /// Linear RGB, bottom row first. Bytes are decoded from sRGB.
    std::vector<float> read() const;

private:
    Size size_;
    GLenum format_;
    bool multisampled_;
    GLuint color_, depth_;
    GLuint with_depth_, without_depth_;
};

}  // namespace gpu
