#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpu {

/// A mistake to plant in one shader, so that the shaders themselves stay correct. See bugs.toml.
struct Bug {
    std::string name, description, scene;
    std::string shader, correct, faulty;
};

std::vector<Bug> all_bugs();
Bug find_bug(std::string_view name);

/// `source`, the text of `bug.shader`, with the mistake made.
std::string plant(const Bug& bug, std::string source);

}  // namespace gpu
