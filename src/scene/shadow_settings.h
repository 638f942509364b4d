#pragma once

#include "base/names.h"

namespace tehon {

enum class ShadowMethod { kRays, kNone };
template <>
inline constexpr auto kNames<ShadowMethod> = std::array{"rays", "none"};

struct ShadowSettings {
    ShadowMethod method = ShadowMethod::kRays;
};

}  // namespace tehon
