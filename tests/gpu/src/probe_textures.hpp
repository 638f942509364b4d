#pragma once

#include "probe_file.hpp"

namespace gpu {

/// Makes the 3D textures of probe_volume.glsl, and leaves them bound to their units.
/// They hold floats; or, with `as_bytes` and Unity's encoding, halves and bytes as Unity's do.
void upload_probes(const ProbeFile& file, bool as_bytes);

}  // namespace gpu
