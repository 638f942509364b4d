#pragma once

#include <filesystem>

#include "scene.hpp"

namespace gpu {

/// Reads the part of tehon's scene format that this renderer draws, and refuses the rest by name.
Scene load_scene(const std::filesystem::path& path);

}  // namespace gpu
