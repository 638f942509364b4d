// Which scene keys choose an approximation, rather than change what is approximated.
#pragma once

#include <optional>
#include <string>

#include "scene/render_settings.h"

namespace tehon {

struct Approximation {
    std::optional<Term>
        term;  ///< That whose truth it is judged by. Without one, the truth has the key false.
    bool changes_bake;
};

std::optional<Approximation> approximation_of(const std::string& key);

}  // namespace tehon
