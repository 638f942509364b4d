// Typed, checked reading of a document's tables.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "base/names.h"
#include "load/inputs.h"
#include "math/geometry.h"

namespace tehon {

struct Range {
    double low = -1e30, high = 1e30;
    bool open = false;  ///< Whether the ends themselves are refused.
};
inline constexpr Range kNotNegative{0};
inline constexpr Range kPositive{0, 1e30, true};
inline constexpr Range kUnit{0, 1};

/// Remembers which keys were asked for, so that any other is an error, and what each came to.
class Table {
public:
    /// `node` must outlive the table.
    explicit Table(const Node& node, std::string path = "");

    const std::string& path() const { return path_; }
    const Node& node() const { return node_; }
    bool empty() const { return node_.as<Node::Entries>()->empty(); }
    bool has(std::string_view key) { return find(key) != nullptr; }
    /// The value, unchecked; null if the key is absent.
    const Node* find(std::string_view key);
    std::vector<std::string> keys() const;

    /// An empty one if the key is absent.
    Table& table(std::string_view key);

    // Without a fallback, a key is required.
    double number(std::string_view key, std::optional<double> fallback, Range range = {});
    float real(std::string_view key, std::optional<float> fallback, Range range = {});
    int integer(std::string_view key, std::optional<int> fallback, int low, int high);
    bool boolean(std::string_view key, bool fallback);
    std::string text(std::string_view key, std::optional<std::string> fallback);
    /// An array of one of these lengths, or of any if none is given. Arrays within it are flattened.
    std::vector<double> numbers(std::string_view key, std::initializer_list<size_t> lengths,
                                Range range = {});
    std::vector<int> integers(std::string_view key, size_t length, int low, int high);
    Vec3d vector(std::string_view key, std::optional<Vec3d> fallback, Range range = {});
    /// Scaled to unit length.
    Vec3d direction(std::string_view key, std::optional<Vec3d> fallback);
    /// Three numbers, or one for all three.
    Vec3d triple(std::string_view key, std::optional<Vec3d> fallback, Range range = {});
    Vec3f color(std::string_view key, std::optional<Vec3f> fallback, Range range = kNotNegative);
    Vec2f pair(std::string_view key, Vec2f fallback, Range range = {});
    /// From this table's `min` and `max`.
    Box box();
    /// Row by row.
    Matrix matrix(std::string_view key);
    /// An array of strings, or one string with commas.
    std::vector<std::string> words(std::string_view key);
    FileReference file(std::string_view key);

    template <class Enum>
    Enum choice(std::string_view key, std::optional<std::type_identity_t<Enum>> fallback) {
        const std::string name = text(key, fallback ? std::optional(name_of(*fallback)) : std::nullopt);
        return with_context(place_of(key), [&] { return from_name<Enum>(name); });
    }

    /// "file:line: path.key"
    std::string place_of(std::string_view key = "") const;
    [[noreturn]] void refuse(std::string_view key, std::string_view reason) const;
    /// Fails if more than one of these is given.
    void at_most_one_of(std::initializer_list<std::string_view> keys);

    /// Counts every key as read.
    void pass_over();
    /// Fails on the first key, here or below, that nobody asked for.
    void check_all_read() const;
    /// Each key that was read, with its value or default, as lines of TOML.
    std::string resolved() const;
    void resolve_to(std::string_view key, std::string value) {
        resolved_[key_text(std::string(key))] = std::move(value);
    }

private:
    const Node& require(std::string_view key);
    double checked(std::string_view key, const Node& value, Range range) const;
    std::string path_of(std::string_view key) const;

    const Node& node_;
    std::string path_;
    std::map<std::string_view, const Node*> entries_;
    std::map<std::string, bool, std::less<>> asked_;
    std::map<std::string, std::string> resolved_;
    std::map<std::string, std::unique_ptr<Table>, std::less<>> children_;
    std::list<Node> stand_ins_;
};

}  // namespace tehon
