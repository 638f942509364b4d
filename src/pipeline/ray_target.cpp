#include "pipeline/ray_target.h"

#include "raster/depth_stencil.h"

namespace tehon {

Int RayTarget::take_next(Met& next) {
    Int chosen = -1, draw = 0, triangle = 0;
    for (int i = 0; i < int(met_.size()); ++i) {
        const Met& met = met_[size_t(i)];
        const Mask is_sooner = met.lanes & ((chosen < 0) | (met.draw < draw) |
                                            ((met.draw == draw) & (met.triangle <= triangle)));
        assign(is_sooner, chosen, i);
        assign(is_sooner, draw, met.draw);
        assign(is_sooner, triangle, met.triangle);
    }
    next.lanes = chosen >= 0;
    for_each_distinct(chosen, next.lanes, [&](int i, Mask lanes) {
        Met& met = met_[size_t(i)];
        met.lanes &= !lanes;
        assign(lanes, next.is_front, met.is_front);
        // The rest of it is lanes of 32-bit words.
        const auto* source = reinterpret_cast<const Float*>(&met.pass);
        auto* target = reinterpret_cast<Float*>(&next.pass);
        for (size_t word = 0; word < (sizeof(Met) - offsetof(Met, pass)) / sizeof(Float); ++word)
            assign(lanes, target[word], source[word]);
    });
    return chosen;
}

RayTarget::Result RayTarget::merge_over(const Passes& passes, const Vec4& background) {
    Result result{background.xyz, Vec3(0), background.w, kInfinity, -1};
    Float depth = 0;
    Int stencil = 0;
    Met next{};
    for (Int index = take_next(next); any(next.lanes); index = take_next(next)) {
        for_each_distinct(next.pass, next.lanes, [&](int number, Mask lanes) {
            const Pass& pass = passes[number];
            lanes = test_depth_and_stencil(pass.state, lanes, next.is_front, next.depth, depth, &stencil);
            if (pass.state.writes_depth()) assign(lanes, result.distance, next.distance);
            if (pass.state.color_mask == 0) return;
            const auto [color, alpha] =
                merge(pass, next.color, next.fog, {result.direct + result.indirect, result.alpha});
            assign(lanes, result.direct, color.direct + result.direct * color.through);
            assign(lanes, result.indirect, color.indirect + result.indirect * color.through);
            assign(lanes, result.alpha, alpha);
            assign(lanes, result.shown, index);
        });
    }
    return result;
}

}  // namespace tehon
