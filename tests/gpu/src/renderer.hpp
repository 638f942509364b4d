#pragma once

#include <optional>
#include <vector>

#include "bugs.hpp"
#include "gl.hpp"
#include "scene.hpp"
#include "target.hpp"

namespace gpu {

/// One draw call, with a program made for it.
struct Draw {
    GLuint program = 0;
    GLuint vertex_array = 0;
    GLsizei index_count = 0;
    GLenum front_face = GL_CCW;
};

/// A scene made ready to draw: its objects in the order of the file, then its fog.
class Renderer {
public:
    Renderer(const Scene& scene, const std::optional<Bug>& bug);

    /// Clears, draws and waits for the GPU to finish.
    void draw(const Target& target) const;

private:
    Vec3 background_;
    bool needs_depth_;
    std::vector<Draw> objects_;
    std::optional<Draw> fog_;
};

}  // namespace gpu
