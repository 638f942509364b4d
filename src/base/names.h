// The spellings of an enum's values, as users type them.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace tehon {

/// Specialise with the names in the enum's order.
template <class Enum>
inline constexpr auto kNames = nullptr;

template <class Enum>
std::string name_of(Enum value) {
    return kNames<Enum>[size_t(value)];
}

template <class Enum>
Enum from_name(std::string_view name) {
    for (size_t i = 0; i < kNames<Enum>.size(); ++i) {
        if (name == kNames<Enum>[i]) return Enum(i);
    }
    const std::vector<std::string> known(kNames<Enum>.begin(), kNames<Enum>.end());
    fail("unknown value \"{}\"{}", name, suggestion(name, known));
}

}  // namespace tehon
