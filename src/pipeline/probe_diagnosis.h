#pragma once

#include "pipeline/fragment.h"
#include "providers/baked_light.h"

namespace tehon {

/// Writes down the terms that say why a fragment's indirect light is wrong, if their AOVs are wanted.
void diagnose_probes(const TracedScene& traced, const BakedLight& baked, Fragment& fragment);

}  // namespace tehon
