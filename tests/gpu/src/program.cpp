#include "program.hpp"

#include <array>

#include "error.hpp"

namespace gpu {
namespace {

std::string info_log(GLuint object, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::array<char, 8192> log{};
    get_log(object, log.size(), nullptr, log.data());
    return log.data();
}

void attach(GLuint program, GLenum stage, const ShaderSource& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.text.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::string legend;
        for (std::size_t i = 0; i < source.files.size(); ++i)
            legend += fmt::format("\n{} is {}", i, source.files[i]);
        throw InputError("a shader does not compile:\n{}{}", info_log(shader, glGetShaderInfoLog), legend);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

GLuint link_program(const ShaderSource& vertex, const ShaderSource& fragment, const ShaderSource& field) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    attach(program, GL_FRAGMENT_SHADER, field);
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE)
        throw InputError("the shaders do not link:\n{}", info_log(program, glGetProgramInfoLog));
    return program;
}

bool reads_uniform(GLuint program, const std::string& name) {
    return glGetUniformLocation(program, name.c_str()) >= 0;
}

void set_uniform(GLuint program, const std::string& name, std::span<const float> values) {
    const GLint location = glGetUniformLocation(program, name.c_str());
    constexpr std::array setters{glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv,
                                 glProgramUniform4fv};
    setters.at(values.size() - 1)(program, location, 1, values.data());
    if (glGetError() != GL_NO_ERROR)
        throw InputError("the uniform {} does not take {} float(s)", name, values.size());
}

}  // namespace gpu
