#include "table.hpp"

#include <algorithm>

#include "error.hpp"

namespace gpu {

std::vector<std::string> Table::keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, node] : *table_) keys.emplace_back(key.str());
    std::ranges::sort(keys, std::less{},
                      [&](const std::string& key) { return table_->get(key)->source().begin; });
    return keys;
}

void Table::refuse_unread() const {
    for (const std::string& key : keys()) {
        if (!read_.contains(key)) fail(key, "this key is not supported here");
    }
}

void Table::fail(std::string_view key, std::string_view problem) const {
    const toml::source_region& where =
        has(key) && table_->get(key)->source().path ? table_->get(key)->source() : source_;
    throw InputError("{}:{}: {}{}: {}", *where.path, where.begin.line, prefix_, key, problem);
}

Table Table::child(std::string_view key) {
    static const toml::table empty;
    const toml::table* table = has(key) ? require(key).as_table() : &empty;
    if (table == nullptr) fail(key, "expected a table");

    Table inner(*table);
    if (!inner.source_.path) inner.source_ = source_;
    inner.prefix_ = fmt::format("{}{}.", prefix_, key);
    return inner;
}

const toml::node& Table::require(std::string_view key) {
    if (!has(key)) fail(key, "this key is required");
    read_.emplace(key);
    return *table_->get(key);
}

void Table::convert(std::string_view key, const toml::node& node, bool& value) const {
    if (!node.is_boolean()) fail(key, "expected true or false");
    value = *node.value<bool>();
}

void Table::convert(std::string_view key, const toml::node& node, int& value) const {
    if (!node.is_integer() || !node.value<int>()) fail(key, "expected a 32-bit integer");
    value = *node.value<int>();
}

void Table::convert(std::string_view key, const toml::node& node, float& value) const {
    value = node.value<float>().value_or(NAN);
    if (!std::isfinite(value)) fail(key, "expected a finite number");
}

void Table::convert(std::string_view key, const toml::node& node, std::string& value) const {
    if (!node.is_string()) fail(key, "expected a string");
    value = *node.value<std::string>();
}

void Table::convert(std::string_view key, const toml::node& node, Vec3& value) const {
    std::array<float, 3> parts{};
    convert(key, node, parts);
    value = {parts[0], parts[1], parts[2]};
}

void Table::convert(std::string_view key, const toml::node& node, std::vector<float>& values) const {
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& element : *array) convert(key, element, values.emplace_back());
    } else {
        convert(key, node, values.emplace_back());
    }
}

}  // namespace gpu
