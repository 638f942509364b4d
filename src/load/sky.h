#pragma once

#include "load/inputs.h"
#include "scene/convention.h"
#include "scene/environment.h"

namespace tehon {

/// Sets the environment's panorama, and its cube if the file holds one.
void load_sky(const FileReference& file, Convention convention, Inputs& inputs, Environment& environment);

/// As a gamma-space project reads it.
void leave_sky_undecoded(Environment& environment, Cache& cache);

}  // namespace tehon
