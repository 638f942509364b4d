// DirectDraw Surface files, in which frame debuggers save a GPU's targets and textures as they are.
#pragma once

#include "image/bitmap.h"

namespace tehon {
bool is_dds(std::string_view bytes);

/// A flat picture with its mips, or a cube's finest faces side by side.
StoredPicture decode_dds(std::string_view bytes, const std::string& name);
}  // namespace tehon
