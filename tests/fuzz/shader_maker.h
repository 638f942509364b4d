#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace tehon {
/// A valid distance function in HLSL, whose shape the bytes choose. Mutated text seldom compiles, and so
/// seldom reaches the lowering.
std::string make_shader(std::span<const uint8_t> choices);
}  // namespace tehon
