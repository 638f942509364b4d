#include "load/uraymarching.h"

#include "jit/declarations.h"

namespace tehon {
namespace {

class Values {
public:
    Values(const ShaderFile& shader, const Properties& properties)
        : shader_(shader), properties_(properties) {}

    float number(const std::string& name, float fallback, size_t index = 0) const {
        const auto found = properties_.find(name);
        const auto* numbers =
            found != properties_.end() ? std::get_if<std::vector<double>>(&found->second) : nullptr;
        return numbers != nullptr && index < numbers->size() ? float((*numbers)[index]) : fallback;
    }
    Vec4f color(const std::string& name, float grey) const {
        return {{number(name, grey, 0), number(name, grey, 1), number(name, grey, 2)}, number(name, 1, 3)};
    }
    bool defines(const char* name) const { return shader_.defines.contains(name); }

    /// A render state is a word, or a property in brackets whose number stands for one of `words`.
    std::optional<std::string> state(const std::string& keyword, size_t index,
                                     const std::vector<std::string>& words) const {
        const auto found = shader_.states.find(keyword);
        if (found == shader_.states.end() || index >= found->second.size()) return {};
        std::string word = found->second[index];
        std::erase(word, ',');
        if (!word.starts_with('[')) return word;
        const float value = number(word.substr(1, word.size() - 2), -1);
        if (!(value >= 0 && value < float(words.size()))) fail("{} {} has no valid value", keyword, word);
        return words[size_t(value)];
    }

private:
    const ShaderFile& shader_;
    const Properties& properties_;
};

Material material_for(EffectOutput output, const Values& v, bool is_urp) {
    Material material{.color = is_urp ? v.color("_BaseColor", v.color("_Color", 0.5f).xyz.x)
                                      : v.color("_Color", 1)};
    if (is_urp && v.number("_BaseColor", -1) < 0) material.color = v.color("_Color", 0.5f);
    UnityLit lit{v.number("_Metallic", 0.5f), v.number(is_urp ? "_Smoothness" : "_Glossiness", 0.5f)};
    switch (output) {
        case EffectOutput::kColor: material.shading = Unlit{}; break;
        case EffectOutput::kStandard: material.shading = Standard{lit}; break;
        case EffectOutput::kSurfaceData: material.shading = UrpLit{lit}; break;
        case EffectOutput::kGBuffer:
            material.color = {v.color("_Diffuse", 1).xyz, 1};
            material.emission = v.color("_Emission", 0).xyz;
            lit = {0, v.color("_Specular", 0).w, v.color("_Specular", 0).xyz};
            lit.is_gbuffer = true;
            material.shading = Standard{lit};
    }

    material.cull = from_name<Cull>(lowercase(v.state("cull", 0, {"off", "front", "back"}).value_or("back")));
    // In the order of UnityEngine.Rendering.BlendMode.
    const std::vector<std::string> factors = {"Zero",
                                              "One",
                                              "DstColor",
                                              "SrcColor",
                                              "OneMinusDstColor",
                                              "SrcAlpha",
                                              "OneMinusSrcColor",
                                              "DstAlpha",
                                              "OneMinusDstAlpha",
                                              "SrcAlphaSaturate",
                                              "OneMinusSrcAlpha"};
    if (const auto destination = v.state("blend", 1, factors)) {
        material.source = from_name<BlendFactor>(*v.state("blend", 0, factors));
        material.destination = from_name<BlendFactor>(*destination);
        if (material.source != BlendFactor::kOne || material.destination != BlendFactor::kZero)
            material.alpha_mode = AlphaMode::kBlend;
    }
    material.writes_depth = lowercase(v.state("zwrite", 0, {"off", "on"}).value_or("on")) == "on";
    return material;
}

}  // namespace

std::optional<EffectOutput> effect_output_of(const std::string& code,
                                             const std::map<std::string, std::string>& defines) {
    const Declarations declarations = find_declarations(without_comments(code));
    const auto function = std::ranges::find(declarations.functions, "PostEffect", &FunctionDefinition::name);
    if (function == declarations.functions.end() && !defines.contains("PostEffectOutput")) return {};
    const std::string type = defines.contains("PostEffectOutput") ? defines.at("PostEffectOutput")
                                                                  : split(function->signature, ' ').back();
    return type == "GBufferOut"    ? EffectOutput::kGBuffer
           : type == "SurfaceData" ? EffectOutput::kSurfaceData
           : type.ends_with('4')   ? EffectOutput::kColor
                                   : EffectOutput::kStandard;
}

RaymarchingSetup set_up_raymarching(const ShaderFile& shader, const Properties& properties) {
    const Values v(shader, properties);
    RaymarchingSetup setup{.output = effect_output_of(shader.code, shader.defines)};
    const bool is_full_screen = v.defines("FULL_SCREEN") || (shader.is_2016 && v.defines("WORLD_SPACE"));
    setup.placement.bound = is_full_screen                   ? Bound::kScreen
                            : v.defines("OBJECT_SHAPE_NONE") ? Bound::kNone
                                                             : Bound::kCube;
    setup.placement.world_space = is_full_screen || v.defines("WORLD_SPACE");
    setup.placement.follows_scale = v.defines("OBJECT_SCALE");

    MarchSettings& m = setup.march;
    const auto count = [&](const char* name, int fallback) {
        return int(clamp(v.number(name, float(fallback)), 0.f, 1e6f));
    };
    m.variant = shader.is_2016 ? Variant::k2016 : shader.is_urp ? Variant::kUrp : Variant::kBuiltIn;
    m.view = {count("_Loop", m.view.loop), v.number("_MinDistance", m.view.min_distance)};
    m.shadow = {count("_ShadowLoop", m.shadow.loop), v.number("_ShadowMinDistance", m.shadow.min_distance)};
    m.multiplier = v.number("_DistanceMultiplier", 1);
    m.normal_delta = v.number("_NormalDelta", m.normal_delta);
    m.shadow_extra_bias = v.number("_ShadowExtraBias", 0);
    m.camera_inside = v.defines("CAMERA_INSIDE_OBJECT") || v.defines("CHECK_IF_INSIDE_OBJECT");
    m.writes_marched_depth =
        shader.is_urp || is_full_screen ||
        (shader.is_2016 ? !v.defines("DO_NOT_OUTPUT_DEPTH") : v.defines("USE_RAYMARCHING_DEPTH"));
    m.stops_at_depth = v.defines("USE_CAMERA_DEPTH_TEXTURE") || v.defines("RAY_STOPS_AT_DEPTH_TEXTURE");
    m.resumes_from_depth = v.defines("RAY_STARTS_FROM_DEPTH_TEXTURE");
    m.ignores_far_plane = v.defines("DISABLE_VIEW_CULLING");
    m.probes_at_vertices = !is_full_screen && !v.defines("SPHERICAL_HARMONICS_PER_PIXEL") && !shader.is_urp;
    m.proxy_casts_shadow = !shader.has_shadow_caster && !shader.is_urp &&
                           lowercase(v.state("fallback", 0, {}).value_or("off")) != "off";
    setup.casts_shadows = !is_full_screen && (shader.has_shadow_caster || m.proxy_casts_shadow);
    setup.material = material_for(
        setup.output.value_or(shader.is_urp ? EffectOutput::kSurfaceData : EffectOutput::kStandard), v,
        shader.is_urp);
    return setup;
}

}  // namespace tehon
