#pragma once

#include "path/path_tracer.h"
#include "pipeline/fragment.h"
#include "pipeline/stage.h"

namespace tehon {

/// Writes down the terms that say why a fragment's indirect light is wrong, if their AOVs are wanted.
void diagnose_probes(const Stage& stage, PathTracer* tracer, Fragment& fragment);

}  // namespace tehon
