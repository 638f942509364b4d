// The boundary to OpenEXR. It takes our planes as they are and loads in a moment, unlike OpenImageIO.
#pragma once

#include "base/file_writer.h"
#include "image/image.h"
#include "image/output_settings.h"

namespace tehon {
bool is_exr(std::string_view bytes);

/// The display window, with 0 where there is no data. Each layer's channels come in the order RGBA or XYZ.
Image decode_exr(std::string_view bytes, const std::string& name);

/// Returns how many values were too large for a half float, and were lowered to the largest.
size_t write_exr(FileWriter& file, const Image& image, const OutputSettings& settings);
}  // namespace tehon
