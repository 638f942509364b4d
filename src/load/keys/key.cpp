#include "load/keys/key.h"

namespace tehon {
namespace {

Role inherit(const Role& own, const Role& outer) {
    return {own.affects ? own.affects : outer.affects,
            own.approximates ? own.approximates : outer.approximates, own.is_shortcut || outer.is_shortcut,
            own.finishes || outer.finishes};
}

/// Adds the group's keys that `wants` takes.
template <class Wants>
void collect_keys(const KeyGroup& group, const Role& outer, const Wants& wants,
                  std::vector<FoundKey>& found) {
    const Role shared = inherit(group.role, outer);
    for (const Key* key = group.first; key != nullptr; key = key->next) {
        if (key->type == ValueType::kIncluded) {
            collect_keys(*key->contents, shared, wants, found);
        } else if (wants(*key)) {
            const Role role = inherit(key->role, shared);
            found.push_back({key, key->contents != nullptr ? inherit(key->contents->role, role) : role});
        }
    }
}

/// Takes one step off the front of a dotted key, without its quotes. Escapes stay, since no declared name
/// has any.
std::string_view take_step(std::string_view& path) {
    path = trim(path);
    const bool is_quoted = path.starts_with('"') || path.starts_with('\'');
    size_t end = is_quoted ? 1 : path.find_first_of(".=");
    while (is_quoted && end < path.size() && path[end] != path[0])
        end += path[0] == '"' && path[end] == '\\' ? 2 : 1;
    const std::string_view step = is_quoted ? path.substr(1, end - 1) : trim(path.substr(0, end));
    const size_t next = path.find_first_of(".=", end);
    path = next != std::string_view::npos && path[next] == '.' ? path.substr(next + 1) : "";
    return step;
}

}  // namespace

std::string Key::default_text() const {
    const double first = fallback.numbers[0];
    if (fallback.text) return Node{std::string(*fallback.text), {}}.to_text();
    if (type == ValueType::kChoice) return fmt::format("\"{}\"", choices[size_t(first)]);
    if (type == ValueType::kFlag) return first != 0 ? "true" : "false";
    if (type == ValueType::kInteger) return std::to_string(int(first));
    if (type == ValueType::kNumber) return fmt::format("{:.7g}", first);
    std::string text;
    for (size_t i = 0; i < (type == ValueType::kTriple ? 3 : fallback.count); ++i)
        text += fmt::format("{}{:.7g}", i == 0 ? "[" : ", ", fallback.numbers[i % fallback.count]);
    return text + "]";
}

std::vector<FoundKey> keys_in(const KeyGroup& group, const Role& outer) {
    std::vector<FoundKey> found;
    collect_keys(group, outer, [](const Key& /*key*/) { return true; }, found);
    return found;
}

bool is_in(const Key& key, const KeyGroup& group) {
    if (key.declared_in == &group) return true;
    for (const Key* other = group.first; other != nullptr; other = other->next) {
        if (other->type == ValueType::kIncluded && is_in(key, *other->contents)) return true;
    }
    return false;
}

std::vector<const KeyGroup*> groups_under(const KeyGroup& root) {
    std::vector<const KeyGroup*> groups = {&root};
    for (const Key* key = root.first; key != nullptr; key = key->next) {
        if (key->contents == nullptr) continue;
        std::ranges::copy_if(groups_under(*key->contents), std::back_inserter(groups),
                             [&](const KeyGroup* group) { return std::ranges::count(groups, group) == 0; });
    }
    return groups;
}

std::vector<FoundKey> find_keys(const KeyGroup& root, std::string_view path) {
    std::vector<FoundKey> found;
    Role role;
    for (const KeyGroup* group = &root;;) {
        const std::string_view step = take_step(path);
        collect_keys(
            *group, role, [&](const Key& key) { return key.has_any_name || key.name == step; }, found);
        const auto table =
            std::ranges::find_if(found, [](const FoundKey& one) { return one.key->contents != nullptr; });
        // What follows a plain value's key is its keyframes.
        if (table == found.end()) return found;
        if (table->key->type == ValueType::kNamedTables) take_step(path);
        if (path.empty()) return found;
        group = table->key->contents;
        role = table->role;
        found.clear();
    }
}

}  // namespace tehon
