// A key's descriptor, for people. Names and values stand between backticks.
#pragma once

#include "load/keys/key.h"

namespace tehon {
/// Such as "whole number, 1 to 16".
std::string describe_values(const Key& key);
/// Empty for a table.
std::string describe_default(const Key& key);
/// What a change to it makes stale, and what a study makes of it.
std::string describe_role(const Role& role);
}  // namespace tehon
