// The values of a ShaderLab file's properties.
#pragma once

#include "load/scene_file/scene_reader.h"
#include "load/unity/shader_file.h"

namespace tehon {

/// The defaults, overridden by a Unity .mat file if there is one. Colours come out linear.
Properties shader_properties(SceneReader& reader, const ShaderFile& shader,
                             const std::optional<Path>& material);

}  // namespace tehon
