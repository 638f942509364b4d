// The elementary functions, on lanes. Built-in shading and compiled user code both call these, never
// libm, so that every machine gives the same bits. Special values follow IEEE 754.
#pragma once

#include "math/vector.h"

namespace tehon {

Float sin(Float x);
Float cos(Float x);
Float tan(Float x);
Float asin(Float x);
Float acos(Float x);
Float atan(Float x);
Float atan2(Float y, Float x);
Float exp(Float x);
Float exp2(Float x);
Float expm1(Float x);
Float log(Float x);
Float log2(Float x);
/// exp2(y * log2(x)), as on a GPU: a negative base gives NaN. pow(x, 0) is 1.
Float pow(Float x, Float y);

inline Vec3 exp(const Vec3& x) { return {exp(x.x), exp(x.y), exp(x.z)}; }

}  // namespace tehon
