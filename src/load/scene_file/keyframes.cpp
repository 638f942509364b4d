#include "load/scene_file/keyframes.h"

#include <numeric>

#include "load/keys/shared_keys.h"
#include "load/scene_file/table.h"

namespace tehon {
namespace {

struct Keyframe {
    double time;
    const Node* value;
};
using Mix = std::vector<std::pair<double, const Node*>>;

std::optional<double> number_in(const Node& node) {
    if (const auto* whole = node.as<int64_t>()) return double(*whole);
    return node.as<double>() != nullptr ? std::optional(*node.as<double>()) : std::nullopt;
}

/// Whether both are numbers, or arrays of one shape.
bool can_mix(const Node& a, const Node& b) {
    const auto *first = a.as<Node::Array>(), *second = b.as<Node::Array>();
    return first != nullptr && second != nullptr ? std::ranges::equal(*first, *second, can_mix)
                                                 : number_in(a) && number_in(b);
}

/// The weights add up to 1. They apply to differences, so that a value which holds still keeps its bits.
/// It stays within the values that it is mixed from, so that a spline does not take a light below zero.
Node mixed(const Mix& mix) {
    Node result = *mix[0].second;
    if (auto* items = std::get_if<Node::Array>(&result.value)) {
        for (size_t i = 0; i < items->size(); ++i) {
            Mix elements = mix;
            for (auto& [weight, node] : elements) node = &node->as<Node::Array>()->at(i);
            (*items)[i] = mixed(elements);
        }
        return result;
    }
    const double first = *number_in(result);
    double sum = first, lowest = first, highest = first;
    for (const auto& [weight, node] : mix) {
        sum += weight * (*number_in(*node) - first);
        lowest = min(lowest, *number_in(*node));
        highest = max(highest, *number_in(*node));
    }
    result.value = min(max(sum, lowest), highest);
    return result;
}

/// At an even speed, the short way round.
Node turned(const Node& from, const Node& to, double t) {
    std::array<double, 4> a{}, b{};
    for (size_t i = 0; i < 4; ++i) {
        a[i] = number_in(from.as<Node::Array>()->at(i)).value_or(0);
        b[i] = number_in(to.as<Node::Array>()->at(i)).value_or(0);
    }
    const auto [of_a, of_b] = slerp_weights(std::inner_product(a.begin(), a.end(), b.begin(), 0.0), t);
    Node result = from;
    for (size_t i = 0; i < 4; ++i) std::get<Node::Array>(result.value)[i].value = of_a * a[i] + of_b * b[i];
    return result;
}

/// A Catmull-Rom spline: the slope at each key is that between its neighbours.
Mix spline(std::span<const Keyframe> keys, size_t next, double t) {
    const Keyframe &from = keys[next - 1], &to = keys[next], &before = keys[max<size_t>(next, 2) - 2],
                   &after = keys[min(next + 1, keys.size() - 1)];
    const double span = to.time - from.time, rise = t * t * (3 - 2 * t);
    const double leaving = span * t * (1 - t) * (1 - t) / (to.time - before.time),
                 arriving = span * t * t * (t - 1) / (after.time - from.time);
    return {{1 - rise - arriving, from.value},
            {rise + leaving, to.value},
            {-leaving, before.value},
            {arriving, after.value}};
}

std::vector<Keyframe> read_keys(Table& table, bool are_mixed) {
    const auto& key = kKeyframeKeys;
    std::vector<Keyframe> keys;
    for (const Node& item : *table.find(key.keyframes)->as<Node::Array>()) {
        const auto* pair = item.as<Node::Array>();
        const std::optional<double> time =
            pair != nullptr && pair->size() == 2 ? number_in(pair->front()) : std::nullopt;
        if (!time || !(abs(*time) < 1e30))
            table.refuse(key.keyframes, "each must be [time, value], not " + item.to_text().substr(0, 80));
        if (!keys.empty() && *time <= keys.back().time) table.refuse(key.keyframes, "their times must rise");
        keys.push_back({*time, &pair->back()});
        if (are_mixed && !can_mix(*keys[0].value, pair->back()))
            table.refuse(
                key.keyframes,
                R"(their values must be numbers, or arrays of one length, unless interpolation = "step")");
    }
    if (keys.empty()) table.refuse(key.keyframes, "must not be empty");
    return keys;
}

Node value_at(const Node& track, const std::string& path, double time) {
    Table table(track, &kKeyframeKeys, path);
    const auto interpolation = table.get(kKeyframeKeys.interpolation);
    const std::vector<Keyframe> keys = read_keys(table, interpolation != Interpolation::kStep);
    const double length = keys.back().time - keys[0].time;
    if (table.get(kKeyframeKeys.repeat) && length > 0) time -= length * floor((time - keys[0].time) / length);
    table.check_all_read();

    const auto next = size_t(std::ranges::upper_bound(keys, time, {}, &Keyframe::time) - keys.begin());
    const Keyframe& from = keys[max<size_t>(next, 1) - 1];
    if (next == 0 || next == keys.size() || time == from.time || interpolation == Interpolation::kStep)
        return *from.value;
    double t = (time - from.time) / (keys[next].time - from.time);
    if (interpolation == Interpolation::kSmooth) t = t * t * (3 - 2 * t);
    const auto* items = from.value->as<Node::Array>();
    if (path.ends_with(".rotation") && items != nullptr && items->size() == 4)
        return turned(*from.value, *keys[next].value, t);
    return mixed(interpolation == Interpolation::kCubic ? spline(keys, next, t)
                                                        : Mix{{1 - t, from.value}, {t, keys[next].value}});
}

bool apply_below(Node& node, const std::string& path, double time) {
    auto* entries = std::get_if<Node::Entries>(&node.value);
    if (entries == nullptr) return false;
    if (const Node* keys = node.find(kKeyframeKeys.keyframes.name);
        keys != nullptr && keys->as<Node::Array>() != nullptr && !path.empty()) {
        node = value_at(node, path, time);
        return true;
    }
    bool found = false;
    for (auto& [key, child] : *entries) {
        if (child.as<Node::Entries>() != nullptr)
            found |= apply_below(child, (path.empty() ? "" : path + ".") + key_text(key), time);
    }
    return found;
}

}  // namespace

bool apply_keyframes(Node& document, double time) { return apply_below(document, "", time); }
}  // namespace tehon
