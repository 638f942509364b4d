// A picture of integers as codecs give it, which a texture can keep at a quarter of the size of floats.
#pragma once

#include <variant>

#include "image/image.h"
#include "image/texels.h"

namespace tehon {

/// Its samples have 8 or 16 bits, and its top row is first.
struct Bitmap {
    Bitmap(Vec2i of_size, TexelLayout layout) : size(of_size), texels(layout, pixel_count()) {}

    size_t pixel_count() const { return size_t(size.x) * size_t(size.y); }
    size_t row_bytes() const { return size_t(size.x) * texels.layout().bytes(); }
    uint8_t* row(int y) { return texels.at(size_t(y) * size_t(size.x)); }
    const uint8_t* row(int y) const { return texels.at(size_t(y) * size_t(size.x)); }
    /// Whether every byte of that channel is `byte`.
    bool holds_only(int channel, uint8_t byte) const;
    void fill(int channel, uint8_t byte);

    Vec2i size;
    Texels texels;
    std::map<std::string, std::string> metadata;
    std::vector<Bitmap> mips;  ///< The coarser levels that a DDS file brings.
};

using StoredPicture = std::variant<Bitmap, Image>;

Image as_image(StoredPicture picture);

}  // namespace tehon
