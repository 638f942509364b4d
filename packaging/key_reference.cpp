// Writes docs/keys.md and the JSON schemas from the keys' descriptors.
#include <fstream>
#include <nlohmann/json.hpp>

#include "load/keys/key_words.h"
#include "load/keys/scene_keys.h"
#include "workflow/regression/suite_keys.h"

namespace tehon {
namespace {

using Schema = nlohmann::ordered_json;

/// The heading's anchor on the page, which is also the group's name in a schema.
std::string anchor_of(const KeyGroup& group) {
    std::string anchor = lowercase(group.title);
    std::ranges::replace(anchor, ' ', '-');
    std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
    return anchor;
}

std::string link_to(const KeyGroup& group, const std::string& text) {
    return fmt::format("[{}](#{})", text, anchor_of(group));
}

std::string section_of(const KeyGroup& group) {
    std::string rows;
    std::vector<std::string> included;
    for (const Key* key = group.first; key != nullptr; key = key->next) {
        if (key->type == ValueType::kIncluded) {
            included.push_back(link_to(*key->contents, key->contents->title));
            continue;
        }
        const std::string values = describe_values(*key);
        rows += fmt::format("| `{}` | {} | {} | {} |\n", key->name,
                            key->contents != nullptr ? link_to(*key->contents, values) : values,
                            describe_default(*key), key->help);
    }
    return fmt::format("\n### {}\n\n{}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n{}{}",
                       group.title, group.help, rows,
                       included.empty() ? "" : fmt::format("\nIts other keys: {}.\n", join(included, "; ")));
}

std::string reference_page() {
    std::string page = R"(# Keys

<!-- Made from the descriptors in src/load/keys and src/workflow/regression/suite_keys.h, by the build's target `reference`. -->

Every key of a [scene](scenes.md) and of a [suite](suites.md). Lengths are in the convention's unit, colours are linear, and
matrices go row by row. A key that the rest of its table leaves no use for, such as a sun's `range`, is an error.

The command looks one up by its path or by its name alone, and with a path it also says what a change to the key affects:

```sh
tehon key fog.steps
tehon key roughness
```

## Scenes
)";
    for (const KeyGroup* group : groups_under(kSceneKeys)) page += section_of(*group);
    page += section_of(kKeyframeKeys) + "\n## Suites\n";
    for (const KeyGroup* group : groups_under(kSuiteKeys)) page += section_of(*group);
    return page;
}

Schema reference_to(const KeyGroup& group) { return {{"$ref", "#/definitions/" + anchor_of(group)}}; }

Schema number_schema(const Key& key) {
    const bool is_whole = key.type == ValueType::kInteger || key.type == ValueType::kIntegers;
    const auto limit = [](double x) {
        return x == floor(x) && abs(x) < 1e10 ? Schema(int64_t(x)) : Schema(x);
    };
    Schema schema = {{"type", is_whole ? "integer" : "number"}};
    if (key.range.has_low()) schema[key.range.open ? "exclusiveMinimum" : "minimum"] = limit(key.range.low);
    if (key.range.has_high()) schema[key.range.open ? "exclusiveMaximum" : "maximum"] = limit(key.range.high);
    return schema;
}

Schema array_of(const Schema& item, std::span<const size_t> lengths = {}) {
    Schema schema = {{"type", "array"}, {"items", item}};
    if (!lengths.empty()) {
        schema["minItems"] = std::ranges::min(lengths);
        schema["maxItems"] = std::ranges::max(lengths);
    }
    return schema;
}

/// The forms that a key's value may take.
std::vector<Schema> forms_of(const Key& key) {
    const Schema text = {{"type", "string"}}, number = number_schema(key),
                 list = array_of(number, key.lengths),
                 name = key.choices.empty()
                            ? text
                            : Schema{{"enum", std::vector(key.choices.begin(), key.choices.end())}};
    switch (key.type) {
        case ValueType::kFlag: return {Schema{{"type", "boolean"}}};
        case ValueType::kInteger:
        case ValueType::kNumber: return {number};
        case ValueType::kText:
        case ValueType::kFile:
        case ValueType::kChoice: return {name};
        case ValueType::kWords: return {array_of(name), text};
        case ValueType::kTriple: return {list, number};
        case ValueType::kDirection:
        case ValueType::kIntegers: return {list};
        case ValueType::kNumbers:
            if (key.lengths.empty()) return {list, array_of({{"type", "array"}}), number};
            return key.lengths[0] > 4 ? std::vector{list, array_of(array_of(number))}
                                      : std::vector<Schema>(1, list);
        case ValueType::kKeyframes: return {array_of(array_of(Schema::object(), std::array<size_t, 1>{2}))};
        case ValueType::kTexture: return {text, reference_to(*key.contents)};
        case ValueType::kTable: return {reference_to(*key.contents)};
        case ValueType::kNamedTables:
            return {Schema{{"type", "object"}, {"additionalProperties", reference_to(*key.contents)}}};
        case ValueType::kSettings:
        case ValueType::kIncluded: break;
    }
    return {Schema{{"type", "object"}}};
}

/// For keys of one name, of which a table's other keys choose one.
Schema property_of(const std::vector<FoundKey>& namesakes, bool takes_keyframes) {
    const bool is_of_several_groups = namesakes[0].key->declared_in != namesakes.back().key->declared_in;
    std::vector<std::string> sentences;
    std::vector<Schema> forms;
    for (const auto& [key, role] : namesakes) {
        const std::string usual = describe_default(*key);
        sentences.push_back((is_of_several_groups ? fmt::format("{}: ", key->declared_in->title) : "") +
                            key->help + (usual.empty() ? "" : fmt::format(" Default: {}.", usual)));
        std::ranges::copy_if(forms_of(*key), std::back_inserter(forms),
                             [&](const Schema& form) { return std::ranges::count(forms, form) == 0; });
    }
    const Key& first = *namesakes[0].key;
    if (takes_keyframes && first.type != ValueType::kTable) forms.push_back(reference_to(kKeyframeKeys));
    Schema schema = {{"description", join(sentences, "\n\n")}};
    if (namesakes.size() == 1 && first.fallback.is_value())
        schema["default"] = Schema::parse(first.default_text());
    // Draft 7 ignores whatever stands beside a reference.
    schema.update(forms.size() == 1 && !forms[0].contains("$ref") ? forms[0] : Schema{{"anyOf", forms}});
    return schema;
}

/// A scene's schema requires no key, since the command line or a suite may give it.
Schema table_schema(const KeyGroup& group, bool takes_keyframes, bool lists_required) {
    Schema schema = {{"description", group.help}, {"type", "object"}, {"additionalProperties", false}};
    const std::vector<FoundKey> keys = keys_in(group);
    for (const FoundKey& found : keys) {
        std::vector<FoundKey> namesakes;
        std::ranges::copy_if(keys, std::back_inserter(namesakes),
                             [&](const FoundKey& other) { return other.key->name == found.key->name; });
        const std::string name(found.key->name);
        (found.key->has_any_name ? schema["additionalProperties"] : schema["properties"][name]) =
            property_of(namesakes, takes_keyframes);
        if (lists_required && found.key->fallback.is_required()) schema["required"].push_back(name);
    }
    return schema;
}

/// With each key on a line of its own.
std::string in_lines(const Schema& object, const std::string& indent = " ") {
    std::vector<std::string> lines;
    for (const auto& [name, value] : object.items()) {
        const bool holds_keys = name == "definitions" || name == "properties" || value.contains("properties");
        const bool is_a_key = value.contains("anyOf");
        lines.push_back(fmt::format("{}\"{}\": {}", indent, name,
                                    holds_keys && !is_a_key ? in_lines(value, indent + " ") : value.dump()));
    }
    return fmt::format("{{\n{}\n{}}}", join(lines, ",\n"), indent.substr(1));
}

std::string schema_file(const char* title, const KeyGroup& root) {
    const bool is_scene = &root == &kSceneKeys;
    Schema schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
    schema.update(table_schema(root, false, !is_scene));
    Schema definitions;
    for (const KeyGroup* group : groups_under(root)) {
        for (const FoundKey& found : keys_in(*group)) {
            if (const KeyGroup* contents = found.key->contents)
                definitions[anchor_of(*contents)] = table_schema(*contents, is_scene, !is_scene);
        }
    }
    if (is_scene) definitions[anchor_of(kKeyframeKeys)] = table_schema(kKeyframeKeys, false, true);
    schema["definitions"] = definitions;
    return in_lines(schema) + "\n";
}

}  // namespace
}  // namespace tehon

int main() {  // NOLINT(bugprone-exception-escape)
    using namespace tehon;
    bool written = true;
    for (const auto& [name, text] : {std::pair{"keys.md", reference_page()},
                                     {"scene.schema.json", schema_file("tehon scene", kSceneKeys)},
                                     {"suite.schema.json", schema_file("tehon suite", kSuiteKeys)}})
        written &= (std::ofstream(name) << text << std::flush).good();
    return written ? 0 : 1;
}
