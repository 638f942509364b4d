#include "textures.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "error.hpp"

namespace gpu {

void bind_texture(Unit unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(GL_TEXTURE_2D, texture);
}

GLuint make_texture(Size size, GLenum format, int samples) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > largest) {
        throw InputError("the size is {}x{}, but each side must be from 1 to {}", size.width, size.height,
                         largest);
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    if (samples > 1) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
        glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, format, size.width, size.height,
                                  GL_TRUE);
    } else {
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, format, size.width, size.height);
    }
    return texture;
}

GLuint make_texture(Image image) {
    const int levels = std::bit_width(static_cast<unsigned>(image.side));
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_SRGB8, image.side, image.side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int level = 0; level < levels; ++level) {
        if (level > 0) image = halve(image);
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, image.side, image.side, GL_RGB, GL_UNSIGNED_BYTE,
                        image.rgb.data());
    }
    return texture;
}

GLuint make_framebuffer(std::initializer_list<GLuint> colors, GLuint depth, bool with_stencil) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    std::vector<GLenum> attachments;
    for (const GLuint color : colors) {
        attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
        glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(), color, 0);
    }
    glDrawBuffers(attachments.size(), attachments.data());
    glFramebufferTexture(GL_FRAMEBUFFER, with_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                         depth, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error("the driver cannot draw to this target");
    }
    return framebuffer;
}

}  // namespace gpu
