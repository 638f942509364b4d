// A shaded fragment's way through the blend, which tiles and traced rays share.
#pragma once

#include "pipeline/fragment.h"
#include "pipeline/pass.h"

namespace tehon {

struct Merged {
    Contribution color;
    Float alpha;
};

/// `fog` is the fragment's own.
inline Merged merge(const Pass& pass, const FragmentColor& source, const FogColor& fog,
                    const Vec4& destination) {
    Contribution color = blend_color(pass.state, source, destination);
    const Float alpha = blend_alpha(pass.state, source.alpha, destination.w, color.through);
    if (pass.state.blend && pass.fragment.brings_fog) color.add_fog(fog.light, fog.transmittance);
    color.keep_to(pass.state.color_mask);
    return {color, alpha};
}

}  // namespace tehon
