#include <OpenImageIO/imageio.h>

#include "output.hpp"

namespace gpu {

/// With the settings that tehon uses.
void write_picture(const std::filesystem::path& path, Size size, std::span<const float> rgb) {
    const bool is_exr = path.extension() == ".exr";
    OIIO::ImageSpec spec(size.width, size.height, 3, is_exr ? OIIO::TypeDesc::FLOAT : OIIO::TypeDesc::UINT8);
    if (is_exr) spec.attribute("compression", "none");
    spec.attribute("png:compressionLevel", 1);
    spec.attribute("png:filter", 16);
    const auto row = OIIO::stride_t(3 * sizeof(float)) * size.width;
    const auto writer = OIIO::ImageOutput::create(path.string());
    if (!writer || !writer->open(path.string(), spec) ||
        !writer->write_image(OIIO::TypeDesc::FLOAT, rgb.last(size_t{3} * size.width).data(), OIIO::AutoStride,
                             -row) ||
        !writer->close())
        throw std::runtime_error("cannot write " + path.string());
}

}  // namespace gpu
