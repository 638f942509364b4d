// The boundary to libpng. Loading OpenImageIO would take longer than a 1080p PNG does.
#pragma once

#include "image/bitmap.h"

namespace tehon {
bool is_png(std::string_view bytes);

/// No tag changes a value, and alpha stays straight.
Bitmap decode_png(std::string_view bytes, const std::string& name);

/// Of three or four channels of display values, in 8 bits.
std::string encode_png(const Image& shown, bool compress = false);
}  // namespace tehon
