#pragma once

#include "shading/shading_point.h"

namespace tehon {

/// One packet for the user's fragment function, and then its result.
struct CustomFragment {
    ShadingPoint point;
    Vector2<Int> pixel;
    Mask helpers;  ///< The lanes that run, which include those that only complete a 2x2 block.

    Vec4 color;
    Mask discarded;
};

/// All fragments must have the same material.
void shade_custom(std::span<CustomFragment> fragments);

}  // namespace tehon
