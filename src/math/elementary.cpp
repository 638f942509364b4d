#include "math/elementary.h"

#include <hwy/contrib/math/math-inl.h>

namespace tehon {
namespace {

constexpr LaneTag<float> kTag;
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

/// Highway's sine and cosine hold to 39,000. Larger angles lose their whole turns first.
Float within_range(Float x) {
    constexpr float kTurn = 2 * kPi;
    constexpr auto kTurnRemainder = float(2 * std::numbers::pi - double{kTurn});
    const Mask large = abs(x) > 30000;
    if (none(large)) return x;
    const Float turns = round(x * (1 / kTurn));
    const Float reduced = fma(turns, -kTurnRemainder, fma(turns, -kTurn, x));
    return select(large, clamp(reduced, -30000, 30000) + (x - x), x);  // x - x makes infinity NaN.
}

Float with_log_limits(Float x, Float logarithm) {
    return select((x > 0) & (x < kInfinity), logarithm, select(x == 0, -kInfinity, select(x > 0, x, kNaN)));
}

}  // namespace

Float sin(Float x) { return hn::Sin(kTag, within_range(x).raw); }
Float cos(Float x) { return hn::Cos(kTag, within_range(x).raw); }
Float tan(Float x) { return sin(x) / cos(x); }
Float asin(Float x) { return select(abs(x) <= 1, Float(hn::Asin(kTag, x.raw)), kNaN); }
Float acos(Float x) { return select(abs(x) <= 1, Float(hn::Acos(kTag, x.raw)), kNaN); }
Float atan(Float x) { return hn::Atan(kTag, x.raw); }

Float atan2(Float y, Float x) {
    const Mask steep = abs(y) > abs(x);
    const Float ratio = select(steep, abs(x), abs(y)) / select(steep, abs(y), abs(x));
    Float angle = atan(keep((x != 0) | (y != 0), ratio));
    angle = select(steep, kPi / 2 - angle, angle);
    return copysign(select(x < 0, kPi - angle, angle), y);
}

Float exp(Float x) {
    // Results too small to be normal become 0, as on a GPU.
    return select(x < -87.3365f, 0, select(x < 89, Float(hn::Exp(kTag, x.raw)), x + kInfinity));
}

Float exp2(Float x) {
    // The whole part goes straight to the exponent, so that powers of two are exact.
    const Float whole = floor(clamp(x, -127, 128));
    const Float scale = bits_as<Float>((nearest_int(whole) + 127) << 23);
    const Float fraction = hn::Exp(kTag, (saturate(x - whole) * std::numbers::ln2_v<float>).raw);
    return select(x == x, fraction * scale, x);  // NOLINT(misc-redundant-expression): false for NaN
}

Float expm1(Float x) { return select(abs(x) < 80, Float(hn::Expm1(kTag, x.raw)), select(x < 0, -1, exp(x))); }
Float log(Float x) { return with_log_limits(x, hn::Log(kTag, x.raw)); }

Float log2(Float x) {
    // Exact for powers of two, which shaders floor.
    const Int exponent = (bits_as<Int>(x) - std::bit_cast<int32_t>(0.70710678f)) >> 23;
    const Float mantissa = bits_as<Float>(bits_as<Int>(x) - (exponent << 23));
    const Float logarithm = hn::Log(kTag, mantissa.raw);
    return with_log_limits(x, fma(logarithm, std::numbers::log2e_v<float>, to_float(exponent)));
}

Float pow(Float x, Float y) { return select(y == 0, 1, exp2(y * log2(x))); }

}  // namespace tehon
