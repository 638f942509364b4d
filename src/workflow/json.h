#pragma once

#include <nlohmann/json_fwd.hpp>

#include "math/vector.h"

namespace tehon {
using Json = nlohmann::ordered_json;

/// Names come from users' files, and need not be UTF-8.
std::string json_text(const Json& json);
/// The shortest decimal that gives the float back, rather than all the digits of its double.
Json json_of(float x);
Json json_of(const Vec3f& v);

/// Of what tehon itself wrote. Throws the library's own exception if it is damaged.
Json parse_json(const std::string& text);
}  // namespace tehon
