#pragma once

#include <filesystem>

#include "bugs.hpp"
#include "scene.hpp"

namespace gpu {

/// Reads the part of tehon's scene format that this renderer draws, and refuses the rest by name.
/// Each of `render_changes` is KEY=VALUE, for a key of [render].
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& render_changes,
                 const std::optional<Bug>& bug);

}  // namespace gpu
