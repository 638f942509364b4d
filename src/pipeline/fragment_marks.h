// What one fragment adds to the marks.
#pragma once

#include "image/marks.h"
#include "pipeline/fragment.h"
#include "pipeline/pass.h"

namespace tehon {

TEHON_INLINE Float mark_if(Mask where, Fragility kind) { return keep(where, Float(float(kind))); }

/// What makes a fragment fragile whatever its neighbours are, as a Fragility.
TEHON_INLINE Float own_fragility(const Passes& passes, const Fragment& fragment) {
    Float kind = 0;
    fragment.for_each_pass(
        [&](int index, Mask lanes) { assign(lanes, kind, float(passes[index].fragment.fragility)); });
    kind = max(kind, mark_if((fragment.toon > 0) & (fragment.toon < 1), Fragility::kToon));
    kind = max(kind, mark_if(fragment.in_penumbra, Fragility::kShadow));
    return max(kind, mark_if(fragment.march_nearly_failed, Fragility::kMarch));
}

/// A word that tells whether an edge runs between two pixels: a coarse normal, and the shadow and toon
/// states.
TEHON_INLINE Float edge_key(const Fragment& fragment) {
    const auto byte = [&](int axis) {
        return nearest_int(fma(fragment.surface.smooth_normal[axis], 127, 128)) << (8 * axis);
    };
    const Int toon = keep(fragment.toon > 0, Int(1)) + keep(fragment.toon >= 1, Int(1));
    return bits_as<Float>(byte(0) | byte(1) | byte(2) | fragment.shadow_state << 24 |
                          (toon + 3 * fragment.band) << 28);
}

}  // namespace tehon
