// JSON that tehon writes for itself to read.
#pragma once

#include "workflow/json.h"

namespace tehon {
/// Names are bytes. One that is not UTF-8 is written as {"bytes": [..]}, which parse_json() turns back.
std::string stored_json(Json json);
}  // namespace tehon
