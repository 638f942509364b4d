#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "geometry.hpp"

namespace gpu {

/// A view of a TOML table that remembers which keys were read, so that the others can be refused.
class Table {
public:
    template <typename T>
    using Choices = std::initializer_list<std::pair<std::string_view, T>>;

    explicit Table(const toml::table& root) : table_(&root) {}

    bool has(std::string_view key) const { return table_->contains(key); }

    /// In the order of the file.
    std::vector<std::string> keys() const;

    /// Calls `read` on the table under `key` (an empty one if there is none), then refuses what it left.
    template <typename Read>
    auto within(std::string_view key, Read read) {
        Table inner = child(key);
        auto result = read(inner);
        inner.refuse_unread();
        return result;
    }

    template <typename T>
    T get(std::string_view key) {
        T value{};
        convert(key, require(key), value);
        return value;
    }

    template <typename T>
    T get(std::string_view key, const T& fallback) {
        return has(key) ? get<T>(key) : fallback;
    }

    template <typename T>
    T positive(std::string_view key, T fallback) {
        const T value = get(key, fallback);
        if (value <= 0) fail(key, "must be above 0");
        return value;
    }

    template <typename T>
    T choice(std::string_view key, Choices<T> choices) {
        const auto given = get<std::string>(key);
        std::string known;
        for (const auto& [name, value] : choices) {
            if (name == given) return value;
            known.append(known.empty() ? "" : ", ").append(name);
        }
        fail(key, '"' + given + "\" is not supported (use one of: " + known + ")");
    }

    /// The first choice is the default.
    template <typename T>
    T optional_choice(std::string_view key, Choices<T> choices) {
        return has(key) ? choice(key, choices) : choices.begin()->second;
    }

    void refuse_unread() const;

    /// Throws an InputError with the file, the line and the key's full name.
    [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

private:
    Table child(std::string_view key);
    const toml::node& require(std::string_view key);

    void convert(std::string_view key, const toml::node& node, bool& value) const;
    void convert(std::string_view key, const toml::node& node, int& value) const;
    void convert(std::string_view key, const toml::node& node, float& value) const;
    void convert(std::string_view key, const toml::node& node, std::string& value) const;
    void convert(std::string_view key, const toml::node& node, Vec3& value) const;

    /// A lone number counts as a list of one.
    void convert(std::string_view key, const toml::node& node, std::vector<float>& values) const;

    template <typename T, std::size_t N>
    void convert(std::string_view key, const toml::node& node, std::vector<std::array<T, N>>& rows) const {
        const toml::array* array = node.as_array();
        if (array == nullptr) fail(key, "expected a list");
        for (const toml::node& element : *array) convert(key, element, rows.emplace_back());
    }

    template <typename T, std::size_t N>
    void convert(std::string_view key, const toml::node& node, std::array<T, N>& values) const {
        const toml::array* array = node.as_array();
        if (array == nullptr || array->size() != N) fail(key, "expected a list of " + std::to_string(N));
        for (std::size_t i = 0; i < N; ++i) convert(key, (*array)[i], values[i]);
    }

    const toml::table* table_;
    toml::source_region source_ = table_->source();
    std::string prefix_;
    std::set<std::string, std::less<>> read_;
};

}  // namespace gpu
