#pragma once

#include <initializer_list>

#include "gl.hpp"
#include "scene.hpp"

namespace gpu {

/// Texture units: keep them in the order of shaders/types.glsl.
enum class Unit {
    depth,
    base_color,
    shadow_map,
    fog_added,
    fog_transmitted,
    volume_index,
    volume_masks,
    volume_sh
};

void bind_texture(Unit unit, GLuint texture);

/// An empty texture to draw to. It is left bound.
GLuint make_texture(Size size, GLenum format, int samples = 1);

/// A repeating, trilinear sRGB texture with all its mip levels.
GLuint make_texture(Image image);

/// `depth` may be 0.
GLuint make_framebuffer(std::initializer_list<GLuint> colors, GLuint depth, bool with_stencil = false);

}  // namespace gpu
