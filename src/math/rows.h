// From records in memory to lanes, and back.
#pragma once

#include <array>

#include "math/vector.h"

namespace tehon {

/// Where each lane's record starts.
using RowPointers = std::array<const float*, kLanes>;

namespace detail {

/// The rows of lanes 0, 4, 8, .. side by side in one register.
template <class Tag>
TEHON_INLINE hn::Vec<Tag> every_fourth_row(Tag tag, const float* const* rows, int offset) {
    constexpr size_t kWidth = hn::MaxLanes(Tag());
    if constexpr (kWidth == 4) {
        return hn::LoadU(tag, *rows + offset);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, every_fourth_row(half, rows + kWidth / 2, offset),
                           every_fourth_row(half, rows, offset));
    }
}

/// Turns each 4x4 block that runs through the four registers.
template <class Register>
TEHON_INLINE Vec4 transposed(Register a, Register b, Register c, Register d) {
    const LaneTag<float> f;
    const hn::Repartition<double, LaneTag<float>> pairs;
    const auto xy_ab = hn::BitCast(pairs, hn::InterleaveLower(f, a, b));
    const auto xy_cd = hn::BitCast(pairs, hn::InterleaveLower(f, c, d));
    const auto zw_ab = hn::BitCast(pairs, hn::InterleaveUpper(f, a, b));
    const auto zw_cd = hn::BitCast(pairs, hn::InterleaveUpper(f, c, d));
    return {{hn::BitCast(f, hn::InterleaveLower(pairs, xy_ab, xy_cd)),
             hn::BitCast(f, hn::InterleaveUpper(pairs, xy_ab, xy_cd)),
             hn::BitCast(f, hn::InterleaveLower(pairs, zw_ab, zw_cd))},
            hn::BitCast(f, hn::InterleaveUpper(pairs, zw_ab, zw_cd))};
}

}  // namespace detail

/// Floats `offset` to `offset + 3` of each lane's record. One load a lane and a transpose cost a fraction
/// of four hardware gathers.
TEHON_INLINE Vec4 load_rows(const RowPointers& rows, int offset = 0) {
    const auto row = [&](int i) __attribute__((always_inline)) {
        return detail::every_fourth_row(LaneTag<float>(), rows.data() + i, offset);
    };
    return detail::transposed(row(0), row(1), row(2), row(3));
}

/// The reverse of load_rows(), into records that are `stride` floats apart.
TEHON_INLINE void store_rows(const Vec4& value, float* first, ptrdiff_t stride) {
    const auto columns = detail::transposed(value.xyz.x.raw, value.xyz.y.raw, value.xyz.z.raw, value.w.raw);
    const auto* rows = reinterpret_cast<const float*>(&columns);
    for (ptrdiff_t lane = 0; lane < kLanes; ++lane)
        std::memcpy(first + lane * stride, rows + lane % 4 * kLanes + lane / 4 * 4, 4 * sizeof(float));
}

template <class Record>
TEHON_INLINE const float* as_row(const Record& record) {
    static_assert(sizeof(Record) >= 4 * sizeof(float));
    return reinterpret_cast<const float*>(&record);
}

/// Every lane's index must be valid. A row may run on past its element.
template <class Element>
TEHON_INLINE RowPointers rows_from(const Element* table, Int index) {
    alignas(Int) std::array<int32_t, kLanes> indices;
    index.store(indices.data());
    // Both keep the compiler from picking lanes out of a register, which is slower than loading them.
    asm("" : "+m"(indices));
    RowPointers rows;
#pragma GCC unroll 16
    for (int lane = 0; lane < kLanes; ++lane) {
        ptrdiff_t own = indices[lane];
        asm("" : "+r"(own));
        rows[lane] = reinterpret_cast<const float*>(table + own);
    }
    return rows;
}

template <class Record>
TEHON_INLINE RowPointers rows_at(const Record* table, Int index) {
    static_assert(sizeof(Record) >= 4 * sizeof(float));
    return rows_from(table, index);
}

}  // namespace tehon
