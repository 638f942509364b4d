// Finds why a capture failed, by rendering the golden's scene with one mistake after another.
#pragma once

#include "compare/comparison.h"
#include "load/scene_file/scene_loader.h"

namespace tehon {

/// For a comparison that failed: the scene that the golden names, if it lies near the golden or the current
/// folder.
std::optional<Path> find_scene_of(const Comparison& comparison, const Path& golden);

/// Adds a cause or a note to a comparison that failed with no cause, and gives up after `seconds`. The
/// settings in the golden's metadata override the scene's.
void diagnose_with_scene(Comparison& comparison, const SceneRequest& scene, double seconds);

}  // namespace tehon
