#pragma once

#include <cstdint>
#include <span>

namespace tehon {

/// Refuses a module that would take minutes to compile once every call is inlined, which a few lines of
/// source can achieve.
void check_inlined_size(std::span<const uint32_t> words);

}  // namespace tehon
