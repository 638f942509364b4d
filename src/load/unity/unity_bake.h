// Adaptive Probe Volumes as Unity 6 leaves them in a project: a Baking Set, and the .bytes files beside it.
#pragma once

#include "load/inputs.h"
#include "scene/probe_settings.h"

namespace tehon {

/// The first scenario, if `scenario` is empty.
ProbeData load_unity_bake(Inputs& inputs, const Path& baking_set, const std::string& scenario);

/// Takes the options that a volume profile overrides. Returns whether it scales the biases by the spacing.
bool read_volume_profile(Inputs& inputs, const Path& profile, ProbeSettings& settings);

}  // namespace tehon
