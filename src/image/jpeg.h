// The boundary to libjpeg, for textures. Loading OpenImageIO takes more memory than five of them at 2K.
#pragma once

#include "image/bitmap.h"

namespace tehon {

bool is_jpeg(std::string_view bytes);

/// Without its metadata. Gives nothing for a picture in CMYK.
std::optional<Bitmap> decode_jpeg(std::string_view bytes, const std::string& name);

}  // namespace tehon
