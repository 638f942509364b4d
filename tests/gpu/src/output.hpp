#pragma once

#include <filesystem>
#include <span>

#include "scene.hpp"

namespace gpu {

/// Writes a Portable Float Map. Like OpenGL, it holds the bottom row first.
void write_pfm(const std::filesystem::path& path, Size size, std::span<const float> rgb);

}  // namespace gpu
