#include "target.hpp"

#include <algorithm>

#include "image.hpp"
#include "textures.hpp"

namespace gpu {

Target::Target(Size size, GLenum format, int samples)
    : size_(size),
      format_(format),
      multisampled_(samples > 1),
      color_(make_texture(size, format)),
      depth_(make_texture(size, GL_DEPTH_COMPONENT32F, samples)),
      with_depth_(make_framebuffer({multisampled_ ? make_texture(size, format, samples) : color_}, depth_)),
      without_depth_(make_framebuffer({color_}, 0)) {
    glEnable(GL_FRAMEBUFFER_SRGB);  // affects sRGB formats only
    glDisable(GL_DITHER);
}

void Target::bind_with_depth() const {
    bind_texture(Unit::depth, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, with_depth_);
    glViewport(0, 0, size_.width, size_.height);
}

void Target::bind_without_depth() const {
    glBindFramebuffer(GL_FRAMEBUFFER, without_depth_);
    glViewport(0, 0, size_.width, size_.height);
    bind_texture(Unit::depth, depth_);
}

void Target::resolve() const {
    if (!multisampled_) return;
    const auto [width, height] = size_;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, with_depth_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, without_depth_);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

std::vector<float> Target::read() const {
    std::vector<float> rgb(std::size_t{3} * size_.width * size_.height);
    glBindTexture(GL_TEXTURE_2D, color_);
    if (format_ == GL_SRGB8_ALPHA8) {
        // As bytes, which no driver converts.
        std::vector<GLubyte> bytes(rgb.size());
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
        std::ranges::transform(bytes, rgb.begin(), linear_from_srgb);
    } else {
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_FLOAT, rgb.data());
    }
    return rgb;
}

}  // namespace gpu
