#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpu {

/// A mistake to plant in one shader, or in the scene if it names no shader. Both stay correct on disk. See
/// bugs.toml.
struct Bug {
    std::string name, description, scene;
    std::string shader, correct, faulty;
};

std::vector<Bug> all_bugs();
Bug find_bug(std::string_view name);

/// `source`, the text of the shader or the scene, with the mistake made.
std::string plant(const Bug& bug, std::string source);

}  // namespace gpu
