#pragma once

#include "image/image.h"

namespace tehon {

/// An error map from 0 to 1 in the colours that FLIP's own tool uses, as an 8-bit picture.
Image in_magma(const float* errors, int width, int height);

}  // namespace tehon
