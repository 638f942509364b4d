#include "image/texels.h"

#include <vector>

#include "image/color.h"
#include "math/rows.h"

namespace tehon {
namespace {

constexpr float kUnormStep = 1.f / 65535;

Int unorm16_of(Float value) { return nearest_int(saturate(value) * 65535); }

/// The linear value of each code up to `kTop`, in 16 bits.
template <int kTop>
std::vector<uint16_t> make_srgb_table() {
    std::vector<uint16_t> table(kTop + 2);
    for (int code = 0; code <= kTop; code += kLanes) {
        const Int linear = unorm16_of(linear_from_srgb((Float::iota() + float(code)) / kTop));
        for (int lane = 0; lane < kLanes; ++lane) table[size_t(code) + size_t(lane)] = uint16_t(linear[lane]);
    }
    return table;
}

template <int kTop>
const uint16_t* srgb_table() {
    static const std::vector<uint16_t> kTable = make_srgb_table<kTop>();
    return kTable.data();
}

/// In the low half of each lane.
template <int kTop>
TEHON_INLINE Int look_up(const uint16_t* table, Int code) {
#if HWY_TARGET <= HWY_AVX3
    // Eight registers hold the whole table, and picking from them takes a fraction of a gather's time.
    if constexpr (kTop == 255) {
        const auto among_64 = [&](ptrdiff_t first) __attribute__((always_inline)) {
            return Int(hn::Vec<Int::Tag>{_mm512_permutex2var_epi16(
                _mm512_loadu_si512(table + first), code.raw.raw, _mm512_loadu_si512(table + first + 32))});
        };
        const Mask is_odd = (code & 64) != 0;
        return select(code > 127, select(is_odd, among_64(192), among_64(128)),
                      select(is_odd, among_64(64), among_64(0)));
    }
#endif
    return hn::GatherOffset(Int::Tag(), reinterpret_cast<const int32_t*>(table), (code + code).raw);
}

const hn::Rebind<uint16_t, LaneTag<float>> kShorts;
const hn::Rebind<hwy::float16_t, LaneTag<float>> kHalves;

TEHON_INLINE Float from_half(Int code) {
    return hn::PromoteTo(Float::Tag(), hn::BitCast(kHalves, hn::DemoteTo(kShorts, code.raw)));
}

Int half_of(Float value) {
    return hn::PromoteTo(Int::Tag(), hn::BitCast(kShorts, hn::DemoteTo(kHalves, value.raw)));
}

template <SampleType kType, int kChannels, bool kIsSrgb>
struct Layout {
    static constexpr int kSampleBytes = int(bytes_of(kType)), kColors = kChannels < 3 ? 1 : 3;
    static constexpr int kTop = kType == SampleType::kUnorm8 ? 255 : 65535;
    using Texel = std::array<Float, kChannels>;

    TEHON_INLINE static Float value_of(Int word, int first_bit, bool is_color, const uint16_t* srgb) {
        if constexpr (kType == SampleType::kFloat) return bits_as<Float>(word);
        const Int code = (word >> first_bit) & kTop;
        if constexpr (kType == SampleType::kHalf) return from_half(code);
        if (kIsSrgb && is_color) return to_float(look_up<kTop>(srgb, code) & 0xffff) * kUnormStep;
        constexpr int kToSixteenBits = 65535 / kTop;
        return to_float(code) * kToSixteenBits * kUnormStep;
    }

    /// `kCount` texels in a row. One load for each lane brings in 16 bytes, which mostly hold both of a pair.
    template <int kCount>
    TEHON_INLINE static std::array<Texel, kCount> load(const uint8_t* bytes, Int first) {
        const uint16_t* srgb = kIsSrgb ? srgb_table<kTop>() : nullptr;
        using Sample = std::array<uint8_t, kSampleBytes>;
        const RowPointers rows = rows_from(reinterpret_cast<const Sample*>(bytes), first * kChannels);
        const std::array<Vec4, 2> words{load_rows(rows), load_rows(rows, 4)};
        std::array<Texel, kCount> texels;
#pragma GCC unroll 8
        for (int i = 0; i < kCount * kChannels; ++i) {
            const int byte = i * kSampleBytes, word = byte % 16 / 4;
            const Vec4& four = words[byte / 16];
            texels[i / kChannels][i % kChannels] = value_of(bits_as<Int>(word == 3 ? four.w : four.xyz[word]),
                                                            byte % 4 * 8, i % kChannels < kColors, srgb);
        }
        return texels;
    }

    TEHON_INLINE static Vec4 rgba(const Texel& t) {
        return {{t[0], t[kColors / 2], t[kColors - 1]}, kChannels > kColors ? t.back() : 1};
    }

    [[gnu::noinline]] static Vec4 read(const uint8_t* bytes, Int texel) {
        return rgba(load<1>(bytes, texel)[0]);
    }

    [[gnu::noinline]] static Vec4 blend(const uint8_t* bytes, const BilinearTaps& taps) {
        if (all(taps.to_right == 1)) {
            const auto bottom = load<2>(bytes, taps.bottom), top = load<2>(bytes, taps.top);
            return lerp(lerp(rgba(bottom[0]), rgba(bottom[1]), taps.across),
                        lerp(rgba(top[0]), rgba(top[1]), taps.across), taps.up);
        }
        const auto row = [&](Int left) {
            return lerp(read(bytes, left), read(bytes, left + taps.to_right), taps.across);
        };
        return lerp(row(taps.bottom), row(taps.top), taps.up);
    }

    static void write(uint8_t* bytes, int count, const Vec4& values) {
        for (int c = 0; c < kChannels; ++c) {
            const Float value = c < kColors ? values.xyz[c] : values.w;
            const Int codes = kType == SampleType::kFloat    ? bits_as<Int>(value)
                              : kType == SampleType::kHalf   ? half_of(value)
                              : kType == SampleType::kUnorm8 ? nearest_int(saturate(value) * 255)
                                                             : unorm16_of(value);
            for (int lane = 0; lane < count; ++lane) {
                const int32_t code = codes[lane];
                std::memcpy(bytes + ptrdiff_t{lane * kChannels + c} * kSampleBytes, &code, kSampleBytes);
            }
        }
    }
};

/// Calls `work` with the Layout.
template <SampleType kType = SampleType::kUnorm8, int kChannels = 4, class Work>
TEHON_INLINE auto with_layout(const TexelLayout& layout, bool is_srgb, Work&& work) {
    if constexpr (kType != SampleType::kFloat && kChannels == 4) {
        if (layout.type != kType)
            return with_layout<static_cast<SampleType>(int(kType) + 1)>(layout, is_srgb, work);
    }
    if constexpr (kChannels > 1) {
        if (layout.channels != kChannels) return with_layout<kType, kChannels - 1>(layout, is_srgb, work);
    }
    if constexpr (kType <= SampleType::kUnorm16) {
        if (is_srgb) return work(Layout<kType, kChannels, true>());
    }
    return work(Layout<kType, kChannels, false>());
}

}  // namespace

void Texels::write(size_t first, int count, const Vec4& values) {
    with_layout(layout_, false, [&](auto layout) { layout.write(at(first), min(count, kLanes), values); });
}

Vec4 Texels::read(Int texel, bool is_srgb) const {
    return with_layout(layout_, is_srgb, [&](auto layout) { return layout.read(bytes_.data(), texel); });
}

Vec4 Texels::blend(const BilinearTaps& taps, bool is_srgb) const {
    return with_layout(layout_, is_srgb, [&](auto layout) { return layout.blend(bytes_.data(), taps); });
}

}  // namespace tehon
