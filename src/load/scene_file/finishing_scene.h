// As much of a scene as the last passes over a picture read: its render settings, its projection and its
// fog buffer.
#pragma once

#include "load/scene_file/scene_loader.h"

namespace tehon {
/// As TOML.
std::string describe_finishing(const LoadedScene& loaded);
Scene read_finishing(const std::string& text, const Path& source);
}  // namespace tehon
