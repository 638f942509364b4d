#pragma once

#include "image/color.h"

namespace tehon {
/// All are lossless.
enum class Compression { kNone, kZip, kZips, kPiz, kRle };
template <>
inline constexpr auto kNames<Compression> = std::array{"none", "zip", "zips", "piz", "rle"};

/// How a picture becomes a file.
struct OutputSettings {
    Display display;  ///< For integer formats.
    Compression compression = Compression::kNone;
    bool half = false;  ///< For an EXR's colours. Depths, normals and ids stay floats.
};
}  // namespace tehon
