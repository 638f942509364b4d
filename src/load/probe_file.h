// tehon's own .probes format. docs/probes.md describes it.
#pragma once

#include <string>

#include "scene/probe_data.h"

namespace tehon {

std::string encode_probe_file(const ProbeData& data);
ProbeData decode_probe_file(std::string_view bytes);

/// Fails on a brick that is off its grid, or a number that is not finite.
void check_probes(const ProbeData& data);

}  // namespace tehon
