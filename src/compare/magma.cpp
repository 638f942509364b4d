#include "compare/magma.h"

namespace tehon {
namespace {

/// Every fifth of the 256 sRGB colours of magma, by Nathaniel Smith and Stefan van der Walt (CC0).
constexpr int32_t kKnots[] = {0x000004, 0x02020b, 0x050416, 0x090720, 0x0e0b2b, 0x140e36, 0x1a1042, 0x21114e,
                              0x29115a, 0x311165, 0x390f6e, 0x420f75, 0x4a1079, 0x52137c, 0x5a167e, 0x621980,
                              0x6a1c81, 0x721f81, 0x792282, 0x812581, 0x892881, 0x912b81, 0x992d80, 0xa1307e,
                              0xaa337d, 0xb2357b, 0xba3878, 0xc23b75, 0xca3e72, 0xd2426f, 0xd9466b, 0xe04c67,
                              0xe75263, 0xec5860, 0xf1605d, 0xf4695c, 0xf7725c, 0xf97b5d, 0xfb8560, 0xfc8e64,
                              0xfd9869, 0xfea16e, 0xfeaa74, 0xfeb47b, 0xfebd82, 0xfec68a, 0xfecf92, 0xfed89a,
                              0xfde2a3, 0xfdebac, 0xfcf4b6, 0xfcfdbf};

}  // namespace

Image in_magma(const float* errors, int width, int height) {
    Image image(width, height, {"R", "G", "B"});
    image.integer_bits = 8;
    for (size_t i = 0; i < image.pixel_count(); i += kLanes) {
        const Float place = round(saturate(Float::load(errors + i)) * 255) / 5;
        const Int below = min(to_int(place), int(std::size(kKnots)) - 2);
        const auto color = [](Int word) {
            return Vec3(to_float(word >> 16), to_float((word >> 8) & 255), to_float(word & 255)) / 255;
        };
        store_colors(
            lerp(color(gather(kKnots, below)), color(gather(kKnots, below + 1)), place - to_float(below)),
            image, i, image.pixel_count());
    }
    return image;
}

}  // namespace tehon
