#pragma once

#include <filesystem>
#include <span>

#include "scene.hpp"

namespace gpu {

/// As in OpenGL, the bottom row comes first. The program is linked with one of two writers: PFM, or
/// OpenImageIO.
void write_picture(const std::filesystem::path& path, Size size, std::span<const float> rgb);

}  // namespace gpu
