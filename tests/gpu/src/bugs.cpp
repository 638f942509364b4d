#include "bugs.hpp"

#include "embedded.hpp"
#include "error.hpp"
#include "table.hpp"

namespace gpu {

std::vector<Bug> all_bugs() {
    constexpr std::string_view file = "bugs.toml";
    const toml::table document = toml::parse(embedded_file(file), file);
    Table root(document);
    std::vector<Bug> bugs;
    for (const std::string& name : root.keys()) {
        bugs.push_back(root.within(name, [&](Table& table) {
            const auto text = [&](std::string_view key) { return table.get<std::string>(key); };
            return Bug{name,
                       text("description"),
                       text("scene"),
                       table.get<std::string>("shader", ""),
                       text("correct"),
                       text("faulty")};
        }));
    }
    return bugs;
}

Bug find_bug(std::string_view name) {
    for (const Bug& bug : all_bugs()) {
        if (bug.name == name) return bug;
    }
    throw InputError("there is no bug \"{}\" (see --list-bugs)", name);
}

std::string plant(const Bug& bug, std::string source) {
    const std::size_t first = source.find(bug.correct);
    if (first == std::string::npos || (!bug.shader.empty() && first != source.rfind(bug.correct))) {
        throw InputError("bugs.toml: {}: \"{}\" must occur {}", bug.name, bug.correct,
                         bug.shader.empty() ? "in the scene" : "exactly once in " + bug.shader);
    }
    for (std::size_t at = first; at != std::string::npos;
         at = source.find(bug.correct, at + bug.faulty.size()))
        source.replace(at, bug.correct.size(), bug.faulty);
    return source;
}

}  // namespace gpu
