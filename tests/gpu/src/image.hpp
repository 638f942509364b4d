#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace gpu {

/// 8-bit sRGB texels, bottom row first. The picture is square, and its side is a power of two.
struct Image {
    int side = 0;
    std::vector<std::uint8_t> rgb;
};

/// Reads a binary PPM file with no comments.
Image load_ppm(const std::filesystem::path& path);

/// The next mip level: 2 by 2 means in linear light.
Image halve(const Image& image);

std::uint8_t srgb_from_linear(float linear);
float linear_from_srgb(std::uint8_t code);

}  // namespace gpu
