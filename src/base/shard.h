#pragma once

#include <cstddef>
#include <cstdint>

namespace tehon {
inline constexpr uint32_t kMaxShards = 100'000;

/// One machine's share of a list of items.
///
/// Items are dealt like cards, so every stretch of the list is shared evenly. Each deal starts at another
/// shard, so that no pattern in the work lines up with their number.
struct Shard {
    uint32_t index = 0, count = 1;

    bool operator==(const Shard&) const = default;
    bool is_whole() const { return count == 1; }

    size_t deals(size_t items) const { return (items + count - 1) / count; }
    /// In the last deal, this may be past the end of the list.
    size_t item_in(size_t deal) const {
        if (is_whole()) return deal;
        uint64_t hash = deal * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
        return deal * count + (index + (hash >> 32)) % count;
    }
    bool owns(size_t item) const { return item_in(item / count) == item; }
};
}  // namespace tehon
