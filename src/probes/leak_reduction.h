#pragma once

#include "scene/probe_settings.h"

namespace tehon {

/// For each corner of a cube, numbered as in corner_offset().
using CornerWeights = std::array<Float, 8>;

CornerWeights trilinear_weights(const Vec3& t);

/// The weights that URP gives, where bit o of `mask` says that corner o is usable.
CornerWeights leak_reduced_weights(LeakReduction mode, const Vec3& t, Int mask);

}  // namespace tehon
