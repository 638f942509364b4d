#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

namespace tehon {

ExitCode run_render(const Arguments& arguments, Console& console);
ExitCode run_bake(const Arguments& arguments, Console& console);
ExitCode run_study(const Arguments& arguments, Console& console);
ExitCode run_inspect(const Arguments& arguments, Console& console);

ExitCode run_compare(const Arguments& arguments, Console& console);
ExitCode run_batch(const Arguments& arguments, Console& console);
ExitCode run_check(const Arguments& arguments, Console& console);

/// From each KEY=VALUE of an option.
std::vector<Node> settings_from(const Arguments& arguments, const std::string& option);
/// What -D and the flags that are short for it say, in that order.
std::vector<Node> scene_overrides(const Arguments& arguments);

}  // namespace tehon
