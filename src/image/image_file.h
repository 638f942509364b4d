// Pictures to and from files.
#pragma once

#include "base/file_writer.h"
#include "image/codecs.h"
#include "image/output_settings.h"

namespace tehon {
/// Values come as they are stored, integers scaled to [0, 1], with straight alpha. Only an EXR in other
/// primaries is converted, and only if it `holds_colors`.
Image decode_image(std::string_view bytes, const std::string& name, bool holds_colors = true);
/// The same, for a texture: plain integers are left as they are, and a JPEG's metadata is not read.
StoredPicture decode_picture(std::string_view bytes, const std::string& name, bool holds_colors);
Image read_image(const Path& path);

/// What a file format can hold.
struct ImageFormat {
    bool floats = false;  ///< Else it holds display values in 8 bits.
    bool alpha = false;
    bool layers = false;
    bool needs_codecs = true;
};

/// By the extension. Fails if we cannot write that format.
ImageFormat format_of(const Path& path);
/// Fails unless the format can be written and the folder takes it.
void check_image_path(const Path& path);

/// The one that its metadata names, or else plain sRGB.
Display display_of(const Image& image);

/// The colours of a linear image as an integer format stores them, with straight alpha if asked for.
Image display_image(const Image& linear, const Display& display, bool with_alpha);

/// A file of this name's format, other than EXR, that holds `image` as it is.
std::string encode_image(const Image& image, const std::string& name, bool compress = false);

/// Writes a linear image. EXR takes all of it; other formats take its colours, through the display
/// transform if they hold integers. Returns any warnings.
std::vector<std::string> write_image(const Path& path, const Image& linear,
                                     const OutputSettings& settings = {},
                                     Durability durability = Durability::kCached);
}  // namespace tehon
