#pragma once

#include <vector>

#include "gl.hpp"
#include "scene.hpp"

namespace gpu {

/// The colour and depth buffers of a frame.
class Target {
public:
    /// `format` is a sized colour format, such as GL_RGBA16F.
    Target(Size size, GLenum format, int samples);

    /// Draws to both buffers.
    void bind_with_depth() const;

    /// Draws to the colour buffer alone, and offers the depth buffer as a texture. Not for several samples.
    void bind_without_depth() const;

    /// Averages each pixel's samples, if it has several.
    void resolve() const;

    /// Linear RGB, bottom row first. An sRGB buffer is decoded.
    std::vector<float> read() const;

private:
    Size size_;
    GLenum format_;
    bool multisampled_;
    GLuint color_, depth_;
    GLuint with_depth_, without_depth_;
};

}  // namespace gpu
