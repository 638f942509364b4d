#pragma once

#include <vector>

#include "draw.hpp"
#include "scene_programs.hpp"
#include "target.hpp"

namespace gpu {

/// Lays fog over a finished picture: in one draw, or through float buffers if it is reduced or blurred.
class FogPass {
public:
    FogPass(const Fog& fog, Size picture, const ScenePrograms& programs);

    void draw(const Target& target) const;

private:
    /// A draw that fills a buffer for the next one to read.
    struct Stage {
        Draw draw;
        GLuint added, transmitted, framebuffer;
    };

    void add_stage(GLuint program);

    Size buffer_size_;
    std::vector<Stage> stages_;
    Draw blend_;
};

}  // namespace gpu
