#pragma once

#include <cstddef>
#include <cstdint>

namespace tehon {
inline constexpr uint32_t kMaxShards = 100'000;

/// One machine's share of a list of items.
///
/// Each shard takes one of every `count` items, so every stretch of the list is shared evenly. Which one
/// it takes varies, so that no pattern in the work lines up with their number.
struct Shard {
    uint32_t index = 0, count = 1;

    bool operator==(const Shard&) const = default;
    bool is_whole() const { return count == 1; }

    size_t share_size(size_t items) const { return (items + count - 1) / count; }
    /// The last of a share may be past the end of the list.
    size_t item_at(size_t place) const {
        if (is_whole()) return place;
        uint64_t hash = place * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
        return place * count + (index + (hash >> 32)) % count;
    }
    bool owns(size_t item) const { return item_at(item / count) == item; }
};
}  // namespace tehon
