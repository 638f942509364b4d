#pragma once

#include "raster/tile.h"
#include "shading/shading_point.h"

namespace tehon {

/// A packet of points to be shaded, from the rasteriser, a march or traced rays, and then their colours.
struct Fragment {
    Surface surface;
    Vec3 view;
    Pixels pixel;
    UInt stream;  ///< For the exact terms.
    /// Where probes are read at the vertices: those lanes, and what was interpolated.
    Mask lit_at_vertices = false;
    Vec3 vertex_indirect;
    Mask march_nearly_failed = false;

    Shaded shaded;
    Vec3 color;        ///< With emission, and times alpha.
    Int shadow_state;  ///< Differs between neighbours that a shadow's edge runs between.
    Mask in_penumbra;
};

}  // namespace tehon
