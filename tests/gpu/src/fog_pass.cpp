#include "fog_pass.hpp"

#include <array>

#include "program.hpp"
#include "textures.hpp"

namespace gpu {

FogPass::FogPass(const Fog& fog, Size picture, const ScenePrograms& programs)
    : buffer_size_(fog_buffer_size(fog, picture)) {
    if (fog.divisor > 1 || fog.blur) add_stage(programs.for_screen("fog_buffer.frag.glsl"));
    if (fog.blur) {
        for (const auto& axis : {std::array{1.0F, 0.0F}, std::array{0.0F, 1.0F}}) {
            const GLuint program = programs.for_screen("fog_blur.frag.glsl");
            set_uniform(program, "axis", axis);
            add_stage(program);
        }
    }
    blend_ = screen_draw(programs.for_screen(stages_.empty() ? "fog.frag.glsl" : "fog_upsample.frag.glsl"));
}

void FogPass::add_stage(GLuint program) {
    const GLuint added = make_texture(buffer_size_, GL_RGBA32F);
    const GLuint transmitted = make_texture(buffer_size_, GL_RGBA32F);
    stages_.push_back({screen_draw(program), added, transmitted, make_framebuffer({added, transmitted}, 0)});
}

void FogPass::draw(const Target& target) const {
    target.bind_without_depth();
    set_state({});
    glViewport(0, 0, buffer_size_.width, buffer_size_.height);
    for (const Stage& stage : stages_) {
        glBindFramebuffer(GL_FRAMEBUFFER, stage.framebuffer);
        submit(stage.draw);
        bind_texture(Unit::fog_added, stage.added);
        bind_texture(Unit::fog_transmitted, stage.transmitted);
    }

    target.bind_without_depth();
    RenderState blended;
    blended.blend = Blend{{GL_ONE, GL_SRC1_COLOR}, {}};
    set_state(blended);
    submit(blend_);
}

}  // namespace gpu
