// Lookups in a table whose entries lie across the lanes of packets.
#pragma once

#include <array>
#include <utility>

#include "math/lanes.h"

namespace tehon {

/// Each lane takes the value of the lane that it names.
template <class T>
TEHON_INLINE Lanes<T> from_lanes(Lanes<T> values, Int lanes) {
    return hn::TableLookupLanes(values.raw, hn::IndicesFromVec(LaneTag<T>(), lanes.raw));
}

/// Gives each lane the entry that it names. That takes one permutation a word for each packet that any lane
/// names, which is far less than a gather as long as neighbours name entries that lie close together.
template <class Packet>
class LaneLookup {
public:
    /// `packet_at(n)` gives the packet that holds the entries from n * kLanes onward. Lanes other than `lanes`,
    /// of which there must be some, get the first one's entry.
    template <class PacketAt>
    TEHON_INLINE LaneLookup(Int entry, Mask lanes, const PacketAt& packet_at) {
        entry = select(lanes, entry, entry[first_lane(lanes)]);
        place_ = entry & (kLanes - 1);
        for_each_distinct(entry >> std::countr_zero(unsigned{kLanes}), true,
                          [&](int number, Mask same) { sources_[count_++] = {&packet_at(number), same}; });
    }

    /// The member must be made of lanes of 32-bit words.
    template <class Words>
    TEHON_INLINE Words operator[](Words Packet::* member) const {
        return pick(member, std::make_index_sequence<sizeof(Words) / sizeof(Float)>());
    }

private:
    template <class Words, size_t... kWord>
    TEHON_INLINE Words pick(Words Packet::* member, std::index_sequence<kWord...> /*words*/) const {
        const auto word = [&](size_t source, size_t index) __attribute__((always_inline)) {
            return from_lanes(reinterpret_cast<const Float*>(&(sources_[source].packet->*member))[index], place_);
        };
        Words result;
        auto* const words = reinterpret_cast<Float*>(&result);
        ((words[kWord] = word(0, kWord)), ...);
        for (size_t source = 1; source < count_; ++source) {
            const Mask lanes = sources_[source].lanes;
            ((words[kWord] = select(lanes, word(source, kWord), words[kWord])), ...);
        }
        return result;
    }

    struct Source {
        const Packet* packet;
        Mask lanes;
    };
    Int place_;
    std::array<Source, kLanes> sources_;
    size_t count_ = 0;
};

}  // namespace tehon
