#include "pipeline/pass.h"

namespace tehon {
namespace {

using Kind = DrawOrder::Kind;
using Motion = VertexProgram::Motion;
using Shader = FragmentProgram::Shader;

/// `state` is the material's, or its outline's.
RenderState camera_state(const Scene& scene, const Material& material, RenderState state,
                         bool has_own_blend) {
    if (material.blends_by_alpha() || has_own_blend) {
        state.blend = state.blend.value_or(Blend{});
    } else if (scene.blends(material)) {
        // Glass says itself what shows through it.
        state.blend = {{BlendFactor::kOne, BlendFactor::kZero}};
    } else {
        state.blend.reset();
    }
    return state;
}

DrawOrder order_of(const Material& material, const Pass& pass) {
    const Kind kind = pass.state.blend                                         ? Kind::kSorted
                      : pass.fragment.discards                                 ? Kind::kDiscarding
                      : pass.fragment.marches                                  ? Kind::kField
                      : pass.fragment.cuts_out || pass.state.alpha_to_coverage ? Kind::kCutout
                                                                               : Kind::kOpaque;
    const int queue = material.queue_from(kind == Kind::kSorted   ? kTransparentQueue
                                          : kind == Kind::kOpaque ? kGeometryQueue
                                                                  : kAlphaTestQueue);
    return {queue, queue > kLastOpaqueQueue ? Kind::kSorted : kind};
}

Pass forward_pass(const Scene& scene, int index, const Field* field) {
    const Material& material = scene.materials[size_t(index)];
    const ShaderTraits traits = shader_traits(scene, material, field);
    const Custom* custom = material.as<Custom>();
    Pass pass{
        PassTag::kForward,
        index,
        camera_state(scene, material, material.state, false),
        {.probes = traits.probes, .fogs = traits.fog == FogRule::kUrpVertex},
        {.shader = Shader::kModel,
         .marches = field != nullptr,
         .cuts_out = material.alpha_mode == AlphaMode::kMask && field == nullptr,
         .discards = traits.least_alpha || (custom != nullptr && custom->kernel->program().code.discards),
         .shadows = shadow_use(material),
         .traits = traits,
         .fragility = field != nullptr       ? Fragility::kField
                      : material.is_textured ? Fragility::kTexture
                                             : Fragility::kInterior}};
    if (premultiplies(material) && pass.state.blend->color.source == BlendFactor::kSrcAlpha)
        pass.state.blend->color.source = BlendFactor::kOne;
    pass.order = order_of(material, pass);
    return pass;
}

/// An inverted hull, whose mesh has its faces turned inside out.
Pass outline_pass(const Scene& scene, Pass pass) {
    const Material& material = scene.materials[size_t(pass.material)];
    const RenderState state = material.outline->state.value_or(material.state);
    pass.tag = PassTag::kOutline;
    pass.state = camera_state(scene, material, state, state.blend && !material.state.blend);
    pass.state.cull = Cull::kBack;
    pass.vertex.motion = Motion::kOutlinePush;
    pass.fragment.shader = material.outline->lighting_mix == 0 ? Shader::kFlatOutline : Shader::kOutline;
    pass.fragment.traits.mixes_own_fog = false;
    if (pass.fragment.shader == Shader::kFlatOutline) pass.fragment.shadows = ShadowUse::kNever;
    return pass;
}

void add_camera_passes(const Scene& scene, int index, const Field* field, std::vector<Pass>& passes) {
    const Material& material = scene.materials[size_t(index)];
    Pass forward = forward_pass(scene, index, field);
    if (forward.state.blend && material.draws_backs_first && material.state.cull == Cull::kOff) {
        passes.emplace_back(forward).state.cull = Cull::kFront;
        forward.state.cull = Cull::kBack;
    }
    passes.push_back(forward);
    if (material.has_outline() && field == nullptr) passes.push_back(outline_pass(scene, forward));
}

void add_caster_pass(const Scene& scene, int index, const Field* field, std::vector<Pass>& passes) {
    // URP's rasteriser state, for a 16-bit map.
    constexpr DepthOffset kCasterOffset{2.5f, 1};
    const Material& material = scene.materials[size_t(index)];
    const bool marches =
        field != nullptr && (!field->march.proxy_casts_shadow || scene.render.is_exact(Term::kSdf));
    const bool cuts_out = material.alpha_mode != AlphaMode::kOpaque && field == nullptr;
    passes.push_back({PassTag::kShadowCaster,
                      index,
                      {.cull = material.state.cull, .depth_offset = marches ? DepthOffset{} : kCasterOffset},
                      {marches ? Motion::kNone : Motion::kCasterBias, marches || cuts_out},
                      {.marches = marches, .cuts_out = cuts_out},
                      {kGeometryQueue, marches    ? Kind::kField
                                       : cuts_out ? Kind::kCutout
                                                  : Kind::kOpaque}});
}

}  // namespace

Passes::Passes(const Scene& scene, void (*add_passes)(const Scene&, int, const Field*, std::vector<Pass>&)) {
    std::vector<const Field*> fields(scene.materials.size());
    for (const auto& prototype : scene.prototypes)
        fields[size_t(prototype->material)] = prototype->field.get();
    for (size_t material = 0; material < fields.size(); ++material) {
        add_passes(scene, int(material), fields[material], passes_);
        starts_.push_back(int(passes_.size()));
    }
}

Passes Passes::for_camera(const Scene& scene) {
    Passes result(scene, add_camera_passes);
    if (!scene.render.is_exact(Term::kFog)) return result;
    std::optional<DrawOrder> first_blended;
    for (const Pass& pass : result.passes_) {
        if (pass.state.blend) first_blended = min(first_blended.value_or(pass.order), pass.order);
    }
    for (Pass& pass : result.passes_)
        pass.fragment.brings_fog =
            scene.render.is_sampled() || (first_blended && pass.order >= *first_blended);
    return result;
}

Passes Passes::for_shadow_maps(const Scene& scene) { return {scene, add_caster_pass}; }

}  // namespace tehon
