#include "target.hpp"

#include <algorithm>
#include <cmath>

#include "error.hpp"

namespace gpu {
namespace {

GLuint make_texture(Size size, GLenum format) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > largest) {
        throw InputError("the size is {}x{}, but each side must be from 1 to {}", size.width, size.height,
                         largest);
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, size.width, size.height);
    return texture;
}

GLuint make_framebuffer(GLuint color, GLuint depth) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error("the driver cannot draw to this target");
    }
    return framebuffer;
}

float linear_from_srgb(float c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); }

}  // namespace

Target::Target(Size size, GLenum format)
    : size_(size),
      format_(format),
      color_(make_texture(size, format)),
      depth_(make_texture(size, GL_DEPTH_COMPONENT32F)),
      with_depth_(make_framebuffer(color_, depth_)),
      without_depth_(make_framebuffer(color_, 0)) {
    glViewport(0, 0, size.width, size.height);
    glEnable(GL_FRAMEBUFFER_SRGB);  // affects sRGB formats only
    glDisable(GL_DITHER);
}

void Target::bind_with_depth() const {
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, with_depth_);
}

void Target::bind_without_depth() const {
    glBindFramebuffer(GL_FRAMEBUFFER, without_depth_);
    glBindTexture(GL_TEXTURE_2D, depth_);
}

std::vector<float> Target::read() const {
    std::vector<float> rgb(std::size_t{3} * size_.width * size_.height);
    glBindTexture(GL_TEXTURE_2D, color_);
    if (format_ == GL_SRGB8_ALPHA8) {
        // As bytes, which no driver converts.
        std::vector<GLubyte> bytes(rgb.size());
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
        std::ranges::transform(bytes, rgb.begin(),
                               [](GLubyte byte) { return linear_from_srgb(byte / 255.0F); });
    } else {
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_FLOAT, rgb.data());
    }
    return rgb;
}

}  // namespace gpu
