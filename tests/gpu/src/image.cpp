#include "image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <string>

#include "error.hpp"

namespace gpu {
namespace {

constexpr unsigned largest_side = 16384;  // what every OpenGL 4.3 driver takes

}  // namespace

Image load_ppm(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string magic;
    unsigned width = 0, height = 0, white = 0;
    file >> magic >> width >> height >> white;
    file.ignore();
    if (!file || magic != "P6" || white != 255)
        throw InputError("{}: expected an 8-bit binary PPM file with no comments", path.string());
    if (width != height || !std::has_single_bit(width) || width > largest_side)
        throw InputError("{}: expected a square whose side is a power of two, up to {}", path.string(),
                         largest_side);

    const std::size_t row_bytes = std::size_t{3} * width;
    Image image{static_cast<int>(width), std::vector<std::uint8_t>(row_bytes * height)};
    for (int row = image.side - 1; row >= 0; --row)
        file.read(reinterpret_cast<char*>(&image.rgb[row * row_bytes]), row_bytes);
    if (!file) throw InputError("{}: the file is cut short", path.string());
    return image;
}

Image halve(const Image& image) {
    Image half{image.side / 2, {}};
    for (int y = 0; y < image.side; y += 2) {
        for (int x = 0; x < image.side; x += 2) {
            for (int channel = 0; channel < 3; ++channel) {
                const auto at = [&](int dx, int dy) {
                    return linear_from_srgb(image.rgb[3 * ((y + dy) * image.side + x + dx) + channel]);
                };
                half.rgb.push_back(srgb_from_linear((at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1)) / 4));
            }
        }
    }
    return half;
}

std::uint8_t srgb_from_linear(float linear) {
    const float c = std::clamp(linear, 0.0F, 1.0F);
    return std::lround(255 * (c <= 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055));
}

float linear_from_srgb(std::uint8_t code) {
    const float c = code / 255.0F;
    return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
}

}  // namespace gpu
