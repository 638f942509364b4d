// Which scene keys choose an approximation, rather than change what is approximated.
#pragma once

#include <optional>
#include <string>

#include "scene/render_settings.h"

namespace tehon {
struct Approximation {
    /// That whose truth it is judged by. Without one, the truth has the key false.
    std::optional<Term> term;
};

std::optional<Approximation> approximation_of(const std::string& key);
}  // namespace tehon
