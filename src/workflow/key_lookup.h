#pragma once

#include "workflow/json.h"

namespace tehon {
/// What a key of a scene or a suite means: by its dotted path, or else every key that has its last name.
/// A table comes with its keys.
Json look_up_key(const std::string& path);
/// The same, for people.
std::string text_of_keys(const Json& found);
}  // namespace tehon
