#pragma once

#include "base/files.h"

namespace tehon {

/// Each build of the library has its modules and helpers beside it, since they share its width of lanes.
Path module_path(const char* name);

/// Loads one of tehon's own modules and returns the object that it exports. OpenImageIO and LLVM each
/// sit in a module, because loading them takes longer than many a whole command that needs neither.
const void* load_module(const char* name);

}  // namespace tehon

/// Defined once in each module.
extern "C" [[gnu::visibility("default")]] const void* tehon_module();
