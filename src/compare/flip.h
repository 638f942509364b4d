// FLIP: how different two pictures look when one flips between them (Andersson et al. 2020 and 2021).
#pragma once

#include "base/buffer.h"
#include "compare/separable.h"

namespace tehon {

/// A 4K monitor 0.7 m wide, from 0.7 m.
inline constexpr double kDefaultPixelsPerDegree = 3840 * std::numbers::pi / 180;

/// The error at each pixel, from 0 to 1. Colours are linear, from 0 to 1.
Buffer<float> ldr_flip(const PixelSource& reference, const PixelSource& test, Vec2i size,
                       double pixels_per_degree);

/// The largest LDR error over the exposures that the reference calls for. Colours are linear, of any size.
Buffer<float> hdr_flip(const PixelSource& reference, const PixelSource& test, Vec2i size,
                       double pixels_per_degree);

}  // namespace tehon
