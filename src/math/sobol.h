// Random numbers as a pure function of stream, sample and dimension.
#pragma once

#include "math/vector.h"

namespace tehon {

/// A bijection in which every input bit affects every output bit (Wellons' constants).
template <class Word>
TEHON_INLINE Word mix_bits(Word x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/// The top 24 bits as a number in [0, 1).
TEHON_INLINE Float unit_float(UInt bits) { return to_float(bits_as<Int>(bits >> 8)) * 0x1p-24f; }

inline constexpr float kBelowOne = 0x1.fffffep-1f;

TEHON_INLINE UInt reverse_bits(UInt x) {
    // A table reverses each nibble, then a shuffle reverses the bytes.
    const LaneTag<uint8_t> bytes;
    alignas(16) static constexpr uint8_t kNibbles[] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    alignas(16) static constexpr uint8_t kOrder[] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};
    const auto reversed = [&](UInt nibbles) -> UInt {
        return hn::TableLookupBytes(hn::LoadDup128(bytes, kNibbles), (nibbles & 0x0f0f0f0fU).raw);
    };
    const UInt within_bytes = reversed(x) << 4 | reversed(x >> 4);
    return hn::TableLookupBytes(within_bytes.raw, hn::BitCast(UInt::Tag(), hn::LoadDup128(bytes, kOrder)));
}

/// Owen-scrambled Sobol points. Each dimension number has its own two-dimensional sequence, in its own
/// shuffled order (Burley 2020, "Practical hash-based Owen scrambling"). Streams are independent.
class Sobol {
public:
    Sobol() = default;
    TEHON_INLINE Sobol(UInt stream, UInt sample) : stream_(stream), reversed_sample_(reverse_bits(sample)) {}

    TEHON_INLINE Float get_1d(uint32_t dimension) const {
        const UInt key = key_of(dimension);
        return scrambled(shuffled_sample(key), next_key(key));
    }

    TEHON_INLINE Vec2 get_2d(uint32_t dimension) const {
        const UInt key = key_of(dimension);
        const UInt sample = shuffled_sample(key);
        // Sobol's second generator is Pascal's triangle modulo 2.
        UInt second = sample ^ (sample >> 16);
        second ^= (second >> 8) & 0x00ff00ffU;
        second ^= (second >> 4) & 0x0f0f0f0fU;
        second ^= (second >> 2) & 0x33333333U;
        second ^= (second >> 1) & 0x55555555U;
        const UInt x_key = next_key(key);
        return {scrambled(sample, x_key), scrambled(second, next_key(x_key))};
    }

    /// Unstratified, for choices that are too many to number.
    TEHON_INLINE UInt get_bits(uint32_t dimension) const {
        return mix_bits(key_of(dimension) + reversed_sample_);
    }

private:
    TEHON_INLINE UInt key_of(uint32_t dimension) const { return mix_bits(stream_ + mix_bits(dimension + 1)); }
    TEHON_INLINE static UInt next_key(UInt key) { return (key ^ (key >> 15)) * 0x2c1b3c6dU + 0x9e3779b9U; }
    TEHON_INLINE UInt shuffled_sample(UInt key) const { return reverse_bits(permute(reversed_sample_, key)); }
    TEHON_INLINE static Float scrambled(UInt digits, UInt key) {
        return unit_float(reverse_bits(permute(digits, key)));
    }

    /// Flips each bit by a hash of the bits below it (Laine and Karras 2011, with Vegdahl's constants).
    TEHON_INLINE static UInt permute(UInt x, UInt key) {
        x ^= x * 0x3d20adeaU;
        x = (x + key) * ((key >> 16) | 1U);
        x ^= x * 0x05526c56U;
        return x ^ (x * 0x53a22864U);
    }

    UInt stream_;
    UInt reversed_sample_;
};

/// The stream of one pixel or probe. Under one seed, different items never share a stream.
TEHON_INLINE UInt stream_of(Int item, UInt seed) {
    return mix_bits(mix_bits(bits_as<UInt>(item)) ^ mix_bits(seed + 0x9e3779b9U));
}

}  // namespace tehon
