#include "load/scene_file/document.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

/// toml++ limits the nesting of arrays, but overflows its stack on a key of very many parts.
constexpr size_t kMaxKeyParts = 64;

void check_key_depth(std::string_view text, const std::string& name) {
    for (int number = 1; !text.empty(); ++number) {
        size_t dots = 0;
        for (const char c : take_line(text)) {
            dots = c == '.' ? dots + 1 : (c == ',' || c == '=' ? 0 : dots);
            if (c == '#') break;
            if (dots >= kMaxKeyParts) fail("{}:{}: a key has more than {} parts", name, number, kMaxKeyParts);
        }
    }
}

Node convert(const toml::node& from, const std::shared_ptr<const Origin>& origin) {
    Node node{{}, origin, int(from.source().begin.line)};
    if (const toml::table* table = from.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, value] : *table) entries.emplace_back(&key, &value);
        std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
        for (const auto& [key, value] : entries)
            std::get<Node::Entries>(node.value).push_back({std::string(key->str()), convert(*value, origin)});
    } else if (const toml::array* array = from.as_array()) {
        Node::Array& items = node.value.emplace<Node::Array>();
        for (const toml::node& item : *array) items.push_back(convert(item, origin));
    } else if (from.is_boolean()) {
        node.value = **from.as_boolean();
    } else if (from.is_integer()) {
        node.value = **from.as_integer();
    } else if (from.is_floating_point()) {
        node.value = **from.as_floating_point();
    } else if (from.is_string()) {
        node.value = **from.as_string();
    } else {
        fail("{}: a date or a time means nothing here", node.place());
    }
    return node;
}

std::string advice_on(std::string_view line) {
    if (line.find('\\') != std::string_view::npos)
        return "\nIn a path, write / instead of \\, or put it in single quotes.";
    if (line.find("“") != std::string_view::npos || line.find("”") != std::string_view::npos)
        return "\nUse plain quotes: \"";
    return "";
}

std::string quoted(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

}  // namespace

const Node* Node::find(std::string_view key) const {
    if (as<Entries>() == nullptr) return nullptr;
    const auto found = std::ranges::find(*as<Entries>(), key, &Entry::key);
    return found == as<Entries>()->end() ? nullptr : &found->node;
}

std::string Node::place() const {
    return origin->has_lines && line > 0 ? fmt::format("{}:{}", origin->name, line) : origin->name;
}

std::string key_text(const std::string& key) {
    const auto is_bare = [](char c) { return c > 0 && (std::isalnum(c) != 0 || c == '_' || c == '-'); };
    return !key.empty() && std::ranges::all_of(key, is_bare) ? key : quoted(key);
}

std::string Node::to_text() const {
    std::vector<std::string> parts;
    if (const auto* entries = as<Entries>()) {
        for (const auto& [key, child] : *entries) parts.push_back(key_text(key) + " = " + child.to_text());
        return fmt::format("{{{}}}", join(parts));
    }
    if (const auto* items = as<Array>()) {
        for (const Node& item : *items) parts.push_back(item.to_text());
        return fmt::format("[{}]", join(parts));
    }
    if (const auto* text = as<std::string>()) return quoted(*text);
    if (const auto* truth = as<bool>()) return *truth ? "true" : "false";
    return as<double>() != nullptr ? fmt::format("{}", *as<double>()) : std::to_string(*as<int64_t>());
}

Node parse_document(const std::string& text, const Path& path) {
    check_key_depth(text, path.string());
    try {
        return convert(toml::parse(text),
                       std::make_shared<Origin>(Origin{path.string(), path.parent_path()}));
    } catch (const toml::parse_error& error) {
        const toml::source_position at = error.source().begin;
        const std::string_view line = line_of(text, int(at.line)).substr(0, 200);
        fail("{}:{}: {}\n    {}\n    {:>{}}{}", path.string(), at.line, error.description(), line, "^",
             std::clamp(at.column, 1U, 200U), advice_on(line));
    }
}

Node parse_setting(std::string_view key, std::string_view value, const Origin& origin, bool as_text) {
    const auto shared = std::make_shared<Origin>(origin);
    Node parsed{std::string(value), shared};
    try {
        check_key_depth(as_text ? "" : value, origin.name);
        if (!as_text) parsed = *convert(toml::parse(fmt::format("value = {}", value)), shared).find("value");
    } catch (const toml::parse_error& error) {
        if (value.starts_with('[') || value.starts_with('{'))
            fail("{}: {}", origin.name, error.description());
    }
    return setting_of(key, parsed);
}

Node parse_assignment(const std::string& text, const std::string& place) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) fail("{}: must be KEY=VALUE", place);
    return parse_setting(text.substr(0, equals), trim(std::string_view(text).substr(equals + 1)),
                         {place, "", false});
}

Node setting_of(std::string_view key, const Node& value) {
    check_key_depth(key, value.place());
    Node document;
    try {
        document = convert(toml::parse(fmt::format("{} = 0", key)), value.origin);
    } catch (const toml::parse_error&) {
        fail("{}: \"{}\" is not a key such as lights.sun.intensity", value.place(), key);
    }
    Node* leaf = &document;
    while (auto* entries = std::get_if<Node::Entries>(&leaf->value)) {
        if (entries->size() != 1) fail("{}: \"{}\" is not one key", value.place(), key);
        leaf->line = value.line;
        leaf = &entries->front().node;
    }
    *leaf = value;
    return document;
}

void merge_into(Node& document, const Node& overrides) {
    auto* entries = std::get_if<Node::Entries>(&document.value);
    if (entries == nullptr || overrides.as<Node::Entries>() == nullptr) {
        document = overrides;
        return;
    }
    std::map<std::string_view, const Node*> unmerged;
    for (const auto& [key, value] : *overrides.as<Node::Entries>()) unmerged.emplace(key, &value);
    for (auto& [key, node] : *entries) {
        if (const auto found = unmerged.extract(key)) merge_into(node, *found.mapped());
    }
    for (const Node::Entry& entry : *overrides.as<Node::Entries>()) {
        if (unmerged.contains(entry.key)) entries->push_back(entry);
    }
}

}  // namespace tehon
