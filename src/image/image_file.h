// Pictures to and from files.
#pragma once

#include "base/files.h"
#include "image/color.h"
#include "image/image.h"

namespace tehon {

Image read_image(const Path& path);

/// Fails unless the format can be written and the folder takes it.
void check_image_path(const Path& path);

/// The one that its metadata names, or else plain sRGB.
Display display_of(const Image& image);

/// The colours of a linear image as an integer format stores them, with straight alpha if asked for.
Image display_image(const Image& linear, const Display& display, bool with_alpha);

/// A file of this name's format, holding `image` as it is.
std::string encode_image(const Image& image, const std::string& name);

/// Writes a linear image. EXR takes all of it; other formats take its colours, through `display` if they
/// hold integers.
void write_image(const Path& path, const Image& linear, const Display& display = {}, bool compress = false);

}  // namespace tehon
