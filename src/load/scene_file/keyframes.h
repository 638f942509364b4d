#pragma once

#include "load/scene_file/document.h"

namespace tehon {
/// Replaces each `{ keyframes = [[time, value], ..] }` in the document by its value at `time`. Returns
/// whether there was any.
bool apply_keyframes(Node& document, double time);
}  // namespace tehon
