// Texels in memory, each channel no wider than its file had it.
#pragma once

#include <array>
#include <span>

#include "base/buffer.h"
#include "math/geometry.h"

namespace tehon {

enum class SampleType { kUnorm8, kUnorm16, kHalf, kFloat };

constexpr size_t bytes_of(SampleType type) {
    return type == SampleType::kUnorm8 ? 1 : type == SampleType::kFloat ? 4 : 2;
}

struct TexelLayout {
    SampleType type = SampleType::kUnorm8;
    int channels = 4;  ///< Grey, grey and alpha, colour, or colour and alpha.

    size_t bytes() const { return bytes_of(type) * size_t(channels); }
    bool has_alpha() const { return channels % 2 == 0; }
};

/// The four texels that each lane mixes, by their numbers.
struct BilinearTaps {
    Int bottom, top;  ///< Of the left two.
    Int to_right;     ///< 1, but at an edge.
    Float across, up;
};

/// Interleaved channels. With `is_srgb`, which is for integers, colours are decoded as they are read.
/// Integers come out as multiples of 1 / 65535, which holds sRGB's values to 8e-6.
class Texels {
public:
    Texels() = default;
    /// They are left uninitialised, and take no memory until they are written.
    Texels(TexelLayout layout, size_t count) : layout_(layout), bytes_(count * layout.bytes()) {}

    const TexelLayout& layout() const { return layout_; }
    uint8_t* at(size_t texel) { return &bytes_[texel * layout_.bytes()]; }
    const uint8_t* at(size_t texel) const { return &bytes_[texel * layout_.bytes()]; }

    /// The first `count` lanes, or all of them.
    void write(size_t first, int count, const Vec4& values);
    Vec4 read(Int texel, bool is_srgb) const;
    Vec4 blend(const BilinearTaps& taps, bool is_srgb) const;

private:
    TexelLayout layout_;
    Buffer<uint8_t> bytes_;
};

}  // namespace tehon
