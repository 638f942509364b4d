// What a uRaymarching shader's switches and properties mean for its object.
#pragma once

#include "load/unity/shader_file.h"
#include "scene/scene.h"

namespace tehon {

/// Each is what the scene's own keys then start from.
struct RaymarchingSetup {
    Field::Placement placement;
    MarchSettings march;
    Material material;
    std::optional<EffectOutput> output;
    bool casts_shadows = true;
    bool lacks_pass_for_further_lights = false;
};

/// `gamma` says that the properties are a gamma-space project's, whose colours are not decoded.
RaymarchingSetup set_up_raymarching(const ShaderFile& shader, const Properties& properties, bool gamma);

/// Which struct the code's PostEffect takes, if it has one.
std::optional<EffectOutput> effect_output_of(const std::string& code,
                                             const std::map<std::string, std::string>& defines);

}  // namespace tehon
