#pragma once

#include "base/files.h"
#include "scene/convention.h"
#include "scene/probe_data.h"

namespace tehon {
/// Fails unless it is a .probes, .json or .exr file in a folder that takes it.
void check_probe_path(const Path& output);
void write_probes(const Path& output, const ProbeData& data, Convention convention);
}  // namespace tehon
