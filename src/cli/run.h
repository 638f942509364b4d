#pragma once

#include "tehon/error.h"

namespace tehon {
/// The whole of the command. It is in the library, so that it too is built for each instruction set.
TEHON_API int run_command(int argc, char** argv);
}  // namespace tehon
