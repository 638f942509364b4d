#include "load/scene_file/table.h"

#include <charconv>

namespace tehon {
namespace {

std::string describe(Range range) {
    if (range.low > -1e30 && range.high < 1e30) {
        return fmt::format(
            fmt::runtime(range.open ? "between {:.9g} and {:.9g}, exclusive" : "from {:.9g} to {:.9g}"),
            range.low, range.high);
    }
    if (range.low > -1e30)
        return fmt::format("{} {:g}, and below 1e30", range.open ? "above" : "at least", range.low);
    return "finite, and within 1e30";
}

std::string text_of(const Vec3d& v) { return fmt::format("[{:.7g}, {:.7g}, {:.7g}]", v.x, v.y, v.z); }

}  // namespace

Table::Table(const Node& node, std::string path) : node_(node), path_(std::move(path)) {
    if (node.as<Node::Entries>() == nullptr)
        fail("{}: {}: must be a table, such as [{}]", node.place(), path_, path_);
    for (const auto& [key, value] : *node.as<Node::Entries>()) entries_[key] = &value;
}

const Node* Table::find(std::string_view key) {
    const auto found = entries_.find(key);
    asked_.emplace(key, true);
    return found == entries_.end() ? nullptr : found->second;
}

std::vector<std::string> Table::keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, value] : *node_.as<Node::Entries>()) keys.push_back(key);
    return keys;
}

std::string Table::path_of(std::string_view key) const {
    return key.empty() ? path_ : (path_.empty() ? "" : path_ + ".") + key_text(std::string(key));
}

std::string Table::place_of(std::string_view key) const {
    const auto found = entries_.find(key);
    return fmt::format("{}: {}", (found != entries_.end() ? *found->second : node_).place(), path_of(key));
}

void Table::refuse(std::string_view key, std::string_view reason) const {
    fail("{}: {}", place_of(key), reason);
}

const Node& Table::require(std::string_view key) {
    if (const Node* value = find(key)) {
        resolve_to(key, value->to_text());
        return *value;
    }
    for (const auto& [other, value] : entries_) {
        const std::string hint = suggestion(other, std::array{std::string(key)});
        if (!asked_.contains(other) && hint.starts_with(" (did")) refuse(other, "unknown key" + hint);
    }
    refuse(key, "is missing");
}

Table& Table::table(std::string_view key) {
    std::unique_ptr<Table>& child = children_[std::string(key)];
    if (!child) {
        const Node* value = find(key);
        child = std::make_unique<Table>(
            value != nullptr
                ? *value
                : stand_ins_.emplace_back(Node{{}, node_.origin, path_.empty() ? 0 : node_.line}),
            path_of(key));
    }
    return *child;
}

double Table::checked(std::string_view key, const Node& value, Range range) const {
    if (value.as<double>() == nullptr && value.as<int64_t>() == nullptr)
        refuse(key, "must be a number, not " + value.to_text().substr(0, 80));
    const double x = value.as<double>() != nullptr ? *value.as<double>() : double(*value.as<int64_t>());
    // Most numbers become floats, in which they must be in range too.
    const bool inside =
        range.open ? float(x) > range.low && float(x) < range.high : x >= range.low && x <= range.high;
    if (!inside) refuse(key, fmt::format("must be {}, not {}", describe(range), value.to_text()));
    return x;
}

double Table::number(std::string_view key, std::optional<double> fallback, Range range) {
    if (has(key) || !fallback) return checked(key, require(key), range);
    resolve_to(key, fmt::format("{:.7g}", *fallback));
    return *fallback;
}

float Table::real(std::string_view key, std::optional<float> fallback, Range range) {
    return float(number(key, fallback, range));
}

int Table::integer(std::string_view key, std::optional<int> fallback, int low, int high) {
    const double x = number(key, fallback, {double(low), double(high)});
    if (x != floor(x)) refuse(key, fmt::format("must be a whole number, not {}", x));
    resolve_to(key, std::to_string(int(x)));
    return int(x);
}

bool Table::boolean(std::string_view key, bool fallback) {
    const Node* value = find(key);
    if (value != nullptr && value->as<bool>() == nullptr)
        refuse(key, "must be true or false, not " + value->to_text());
    const bool result = value != nullptr ? *value->as<bool>() : fallback;
    resolve_to(key, result ? "true" : "false");
    return result;
}

std::string Table::text(std::string_view key, std::optional<std::string> fallback) {
    if (!has(key) && fallback) {
        resolve_to(key, Node{*fallback, {}}.to_text());
        return *fallback;
    }
    const Node& value = require(key);
    if (value.as<std::string>() == nullptr) refuse(key, "must be a string in quotes, not " + value.to_text());
    return *value.as<std::string>();
}

std::vector<double> Table::numbers(std::string_view key, std::initializer_list<size_t> lengths, Range range) {
    std::vector<double> all;
    const auto collect = [&](const auto& self, const Node& value) -> void {
        const auto* items = value.as<Node::Array>();
        if (items == nullptr) return all.push_back(checked(key, value, range));
        for (const Node& item : *items) {
            const size_t before = all.size();
            self(self, item);
            const auto* first_row = items->front().as<Node::Array>();
            if (all.size() - before != (first_row != nullptr ? first_row->size() : 1))
                refuse(key, "its rows must all be as long");
        }
    };
    collect(collect, require(key));
    if (lengths.size() > 0 && std::ranges::count(lengths, all.size()) == 0) {
        refuse(key, fmt::format("must have {} numbers, not {}{}", *lengths.begin(), all.size(),
                                all.size() > *lengths.begin() ? " (the decimal mark is a point)" : ""));
    }
    return all;
}

std::vector<int> Table::integers(std::string_view key, size_t length, int low, int high) {
    const std::vector<double> all = numbers(key, {length}, {double(low), double(high)});
    if (std::ranges::any_of(all, [](double x) { return x != floor(x); }))
        refuse(key, "must be whole numbers");
    return {all.begin(), all.end()};
}

Vec3d Table::vector(std::string_view key, std::optional<Vec3d> fallback, Range range) {
    if (!has(key) && fallback) {
        resolve_to(key, text_of(*fallback));
        return *fallback;
    }
    const std::vector<double> v = numbers(key, {3}, range);
    return {v[0], v[1], v[2]};
}

Vec3d Table::direction(std::string_view key, std::optional<Vec3d> fallback) {
    const Vec3d v = vector(key, fallback);
    if (length(v) == 0) refuse(key, "must not be [0, 0, 0]");
    return normalize(v);
}

Vec3d Table::triple(std::string_view key, std::optional<Vec3d> fallback, Range range) {
    return has(key) && find(key)->as<Node::Array>() == nullptr ? Vec3d(number(key, {}, range))
                                                               : vector(key, fallback, range);
}

Vec3f Table::color(std::string_view key, std::optional<Vec3f> fallback, Range range) {
    return Vec3f(triple(key, fallback ? std::optional(Vec3d(*fallback)) : std::nullopt, range));
}

Vec2f Table::pair(std::string_view key, Vec2f fallback, Range range) {
    if (!has(key)) return fallback;
    const std::vector<double> v = numbers(key, {2}, range);
    return {float(v[0]), float(v[1])};
}

Box Table::box() {
    const Box box{Vec3f(vector("min", {}, {-1e12, 1e12})), Vec3f(vector("max", {}, {-1e12, 1e12}))};
    if (min_component(box.size()) <= 0) refuse("max", "must be above min on every axis");
    return box;
}

Matrix Table::matrix(std::string_view key) {
    const std::vector<double> all = numbers(key, {16});
    Matrix m;
    for (int i = 0; i < 16; ++i) m[i / 4][size_t(i % 4)] = all[size_t(i)];
    return m;
}

std::vector<std::string> Table::words(std::string_view key) {
    std::vector<std::string> words;
    if (!has(key)) return words;
    const Node& value = require(key);
    for (const Node& item :
         value.as<Node::Array>() != nullptr ? *value.as<Node::Array>() : Node::Array{value}) {
        if (item.as<std::string>() == nullptr) refuse(key, "must be a list of names in quotes");
        for (const std::string& word : split(*item.as<std::string>(), ',')) words.emplace_back(trim(word));
    }
    return words;
}

FileReference Table::file(std::string_view key) {
    const std::string name = text(key, {});
    if (name.empty()) refuse(key, "must name a file");
    if (std::ranges::any_of(name, [](char c) { return c >= 0 && c < ' '; })) {
        refuse(key, "holds a control character; write / instead of \\, or put the path in single quotes");
    }
    return {name, find(key)->origin->folder, place_of(key)};
}

void Table::at_most_one_of(std::initializer_list<std::string_view> keys) {
    std::optional<std::string_view> first;
    for (const std::string_view key : keys) {
        if (has(key) && first) refuse(key, fmt::format("cannot be given together with {}", *first));
        if (has(key)) first = key;
    }
}

void Table::pass_over() {
    for (const std::string& key : keys()) find(key);
}

void Table::check_all_read() const {
    for (const auto& [key, value] : *node_.as<Node::Entries>()) {
        if (asked_.contains(key)) continue;
        std::vector<std::string> known;
        for (const auto& [name, asked] : asked_) known.push_back(name);
        refuse(key, "unknown key" + suggestion(key, known));
    }
    for (const auto& [key, child] : children_) child->check_all_read();
}

std::string Table::resolved() const {
    std::string lines;
    std::map<std::string, std::string> values = resolved_;
    // Whatever was given counts, however it was read.
    for (const auto& [key, value] : entries_) {
        if (value->as<Node::Entries>() == nullptr)
            values.try_emplace(key_text(std::string(key)), value->to_text());
    }
    for (const auto& [key, value] : values)
        lines += fmt::format("{}{}{} = {}\n", path_, path_.empty() ? "" : ".", key, value);
    for (const auto& [key, child] : children_) lines += child->resolved();
    return lines;
}

}  // namespace tehon
