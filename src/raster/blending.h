// The second half of the output merger: the blend and the colour mask, on a packet of samples or of rays.
#pragma once

#include "math/vector.h"
#include "scene/render_state.h"

namespace tehon {

/// What a fragment stage hands to the merger. Its colour is in two parts, which the AOVs keep apart.
struct FragmentColor {
    Vec3 direct, indirect;
    // The rest count only in a blend.
    Float alpha;
    Vec3 added;        ///< By further passes, which are blended One One.
    Vec3 see_through;  ///< What glass keeps of the colour behind it.
};

/// Every blend can be put in this form: the colour becomes direct + indirect + through * what was there.
struct Contribution {
    Vec3 direct, indirect, through;

    /// For a fragment that brings the fog in front of it along. What shows through has all of its own
    /// already.
    TEHON_INLINE void add_fog(const Vec3& light, const Vec3& transmittance) {
        direct = direct * transmittance + (Vec3(1) - through) * light;
        indirect *= transmittance;
    }
    /// Leaves alone the channels that are not in the mask.
    void keep_to(unsigned color_mask);
};

Contribution blend_color(const RenderState& state, const FragmentColor& source, const Vec4& destination);

/// What alpha becomes. `through` is that of the fragment's Contribution.
Float blend_alpha(const RenderState& state, Float source, Float destination, const Vec3& through);

}  // namespace tehon
