#include "target.hpp"

#include <algorithm>

#include "image.hpp"
#include "textures.hpp"

namespace gpu {

namespace {

// In the order of Format. A canvas holds what the shaders have encoded themselves.
constexpr std::array<GLenum, 5> color_formats{GL_RGBA32F, GL_RGBA16F, GL_R11F_G11F_B10F, GL_SRGB8_ALPHA8,
                                              GL_RGBA8};

}  // namespace

Target::Target(Size size, Format format, int samples, bool with_stencil)
    : size_(size),
      format_(color_formats.at(static_cast<int>(format))),
      multisampled_(samples > 1),
      color_(make_texture(size, format_)),
      depth_(make_texture(size, with_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F, samples)),
      with_depth_(make_framebuffer({multisampled_ ? make_texture(size, format_, samples) : color_}, depth_,
                                   with_stencil)),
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
    if (format_ == GL_SRGB8_ALPHA8 || format_ == GL_RGBA8) {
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
