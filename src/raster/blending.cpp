#include "raster/blending.h"

namespace tehon {
namespace {

/// OpenGL 4.6, table 17.2.
Vec3 factor_of(BlendFactor factor, const Vec4& source, const Vec4& destination) {
    switch (factor) {
        case BlendFactor::kZero: break;
        case BlendFactor::kOne: return Vec3(1);
        case BlendFactor::kSrcColor: return source.xyz;
        case BlendFactor::kOneMinusSrcColor: return Vec3(1) - source.xyz;
        case BlendFactor::kDstColor: return destination.xyz;
        case BlendFactor::kOneMinusDstColor: return Vec3(1) - destination.xyz;
        case BlendFactor::kSrcAlpha: return Vec3(source.w);
        case BlendFactor::kOneMinusSrcAlpha: return Vec3(1 - source.w);
        case BlendFactor::kDstAlpha: return Vec3(destination.w);
        case BlendFactor::kOneMinusDstAlpha: return Vec3(1 - destination.w);
        case BlendFactor::kSrcAlphaSaturate: return Vec3(min(source.w, 1 - destination.w));
    }
    return Vec3(0);
}

/// What the source and the destination are multiplied by, before they are added.
struct Weights {
    Vec3 source, destination;
};

Weights weights_of(const BlendEquation& equation, const Vec4& source, const Vec4& destination) {
    if (equation.op == BlendOp::kMin || equation.op == BlendOp::kMax) {
        const Vec3 takes_source = each(source.xyz - destination.xyz, [&](Float excess) {
            return indicator(equation.op == BlendOp::kMin ? excess < 0 : excess > 0);
        });
        return {takes_source, Vec3(1) - takes_source};
    }
    const float source_sign = equation.op == BlendOp::kRevSub ? -1 : 1;
    const Vec3 kept =
        factor_of(equation.destination, source, destination) * (equation.op == BlendOp::kSub ? -1 : 1);
    // A source that multiplies the destination is a filter over it, and no light of its own.
    if (equation.source == BlendFactor::kDstColor) return {Vec3(0), kept + source.xyz * source_sign};
    return {factor_of(equation.source, source, destination) * source_sign, kept};
}

}  // namespace

void Contribution::keep_to(unsigned color_mask) {
    for (int c = 0; c < 3; ++c) {
        if ((color_mask >> c & 1) != 0) continue;
        direct[c] = indirect[c] = 0;
        through[c] = 1;
    }
}

Contribution blend_color(const RenderState& state, const FragmentColor& source, const Vec4& destination) {
    if (!state.blend) return {source.direct, source.indirect, Vec3(0)};
    const Weights weights =
        weights_of(state.blend->color, {source.direct + source.indirect, source.alpha}, destination);
    return {source.direct * weights.source + source.added, source.indirect * weights.source,
            source.see_through * weights.source + weights.destination};
}

Float blend_alpha(const RenderState& state, Float source, Float destination, const Vec3& through) {
    if ((state.color_mask & 8) == 0) return destination;
    if (!state.blend || !state.blend->alpha) return 1 - (1 - destination) * saturate(mean(through));
    BlendEquation equation = *state.blend->alpha;
    for (BlendFactor* factor : {&equation.source, &equation.destination}) {
        if (*factor == BlendFactor::kSrcAlphaSaturate) *factor = BlendFactor::kOne;
    }
    const Weights weights = weights_of(equation, {Vec3(source), source}, {Vec3(destination), destination});
    return source * weights.source.x + destination * weights.destination.x;
}

}  // namespace tehon
