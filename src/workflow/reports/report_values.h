// Every pixel's values, in the few bytes that a page can carry. report_values.js reads them.
#pragma once

#include "image/image.h"

namespace tehon {

inline constexpr int kFloatMantissaBits = 23;

/// Keeps every bit. The channels `golden.R` to `golden.A` must come before `capture.R` to `capture.A`.
std::string pack_planes(const Image& planes);
Image unpack_planes(std::string_view packed);

/// Rounds the golden's values to this many bits of mantissa. Where the capture is near the golden it is the
/// difference that is rounded, to as many as 3 bits more, so that a small error keeps its size. Zeros,
/// infinities and NaNs stay what they are.
void round_planes(Image& planes, int bits);
/// The most by which that changes a value, as a share of it.
double rounding_error(int bits);

}  // namespace tehon
