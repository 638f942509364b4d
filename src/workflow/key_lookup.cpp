#include "workflow/key_lookup.h"

#include <nlohmann/json.hpp>

#include "load/keys/key_words.h"
#include "load/keys/scene_keys.h"
#include "workflow/regression/suite_keys.h"

namespace tehon {
namespace {

Json description_of(const FoundKey& found) {
    const Key& key = *found.key;
    Json json = {{"key", key.name},
                 {"listed_under", key.declared_in->title},
                 {"meaning", key.help},
                 {"takes", describe_values(key)}};
    if (!describe_default(key).empty()) json["default"] = describe_default(key);
    return json;
}

}  // namespace

Json look_up_key(const std::string& path) {
    Json all = Json::array();
    for (const KeyGroup* root : std::array<const KeyGroup*, 2>{&kSceneKeys, &kSuiteKeys}) {
        for (const FoundKey& found : find_keys(*root, path)) {
            Json& json = all.emplace_back(description_of(found));
            if (found.key->contents != nullptr) {
                for (const FoundKey& inner : keys_in(*found.key->contents))
                    json["keys"].push_back(description_of(inner));
            } else if (root == &kSceneKeys) {
                json["affects"] = describe_role(found.role);
            }
        }
    }
    if (!all.empty()) return {{"keys", all}};

    const std::string name = path.substr(path.rfind('.') + 1);
    std::vector<std::string> known;
    for (const KeyGroup* root : std::array<const KeyGroup*, 3>{&kSceneKeys, &kKeyframeKeys, &kSuiteKeys}) {
        for (const KeyGroup* group : groups_under(*root)) {
            for (const FoundKey& found : keys_in(*group)) {
                if (found.key->declared_in == group && known.emplace_back(found.key->name) == name)
                    all.push_back(description_of(found));
            }
        }
    }
    if (!all.empty()) return {{"keys", all}};
    const std::string hint = suggestion(name, known);
    fail("no scene or suite has the key \"{}\"{}", name,
         hint.starts_with(" (did") ? hint : "; keys.md in the manual lists them all");
}

std::string text_of_keys(const Json& found) {
    std::vector<std::string> paragraphs;
    for (const Json& key : found.at("keys")) {
        const auto part = [&](const char* name) { return key.at(name).get<std::string>(); };
        std::string text = fmt::format("{} ({})\n  {}\n  Takes: {}", part("key"), part("listed_under"),
                                       part("meaning"), part("takes"));
        if (key.contains("default")) text += "\n  Default: " + part("default");
        if (key.contains("affects")) text += "\n  Affects: " + part("affects");
        std::erase(text, '`');
        paragraphs.push_back(text);
        if (key.contains("keys")) paragraphs.push_back(text_of_keys(key));
    }
    return join(paragraphs, "\n\n");
}

}  // namespace tehon
