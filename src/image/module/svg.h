#pragma once

#include "image/image.h"

namespace tehon {
Image draw_with_librsvg(std::string_view svg, double scale);
}  // namespace tehon
