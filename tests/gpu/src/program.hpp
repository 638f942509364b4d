#pragma once

#include <span>
#include <string>

#include "gl.hpp"
#include "shader_source.hpp"

namespace gpu {

/// The fragment stage is `fragment` and `field` linked together.
GLuint link_program(const ShaderSource& vertex, const ShaderSource& fragment, const ShaderSource& field);

bool reads_uniform(GLuint program, const std::string& name);

/// Sets a float, vec2, vec3 or vec4. Does nothing if the program reads no uniform of that name.
void set_uniform(GLuint program, const std::string& name, std::span<const float> values);

}  // namespace gpu
