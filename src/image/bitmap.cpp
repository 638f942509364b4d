#include "image/bitmap.h"

#include <algorithm>

namespace tehon {
namespace {

template <class Sample>
void spread_into_planes(const Bitmap& bitmap, Image& image) {
    const size_t stride = image.channels().size();
    for (int y = 0; y < image.height(); ++y) {
        const auto* row = reinterpret_cast<const Sample*>(bitmap.row(y));
        for (size_t c = 0; c < stride; ++c) {
            float* to = image.row(int(c), y);
            for (int x = 0; x < image.width(); ++x) to[x] = float(row[size_t(x) * stride + c]);
            std::for_each_n(to, image.width(),
                            [](float& value) { value /= std::numeric_limits<Sample>::max(); });
        }
    }
}

}  // namespace

bool Bitmap::holds_only(int channel, uint8_t byte) const {
    const size_t width = bytes_of(texels.layout().type), stride = texels.layout().bytes();
    const uint8_t* samples = row(0) + size_t(channel) * width;
    for (size_t i = 0; i < pixel_count() * stride; i += stride) {
        if (samples[i] != byte || samples[i + width - 1] != byte) return false;
    }
    return true;
}

void Bitmap::fill(int channel, uint8_t byte) {
    const size_t width = bytes_of(texels.layout().type), stride = texels.layout().bytes(),
                 end = pixel_count() * stride;
    uint8_t* samples = row(0) + size_t(channel) * width;
    for (size_t i = 0; i < end; i += stride) samples[i] = samples[i + width - 1] = byte;
}

Image as_image(StoredPicture picture) {
    if (auto* image = std::get_if<Image>(&picture)) return std::move(*image);
    auto& bitmap = std::get<Bitmap>(picture);
    Image image(bitmap.size.x, bitmap.size.y, plain_channel_names(bitmap.texels.layout().channels));
    image.metadata = std::move(bitmap.metadata);
    image.integer_bits = 8 * int(bytes_of(bitmap.texels.layout().type));
    (image.integer_bits == 16 ? spread_into_planes<uint16_t> : spread_into_planes<uint8_t>)(bitmap, image);
    for (Bitmap& level : bitmap.mips) image.mips.push_back(as_image(std::move(level)));
    return image;
}

}  // namespace tehon
