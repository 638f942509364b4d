#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include "base/error.h"
#include "base/files.h"
#include "base/module.h"
#include "base/text.h"
#include "image/codecs.h"

namespace tehon {
namespace {

using OIIO::TypeDesc;

constexpr int kMaxChannels = 256;
/// Pixels cross between OpenImageIO's interleaved rows and our planes this many rows at a time.
constexpr int kBandRows = 32;

std::unique_ptr<OIIO::ImageOutput> writer_for(const std::string& name) {
    const std::string extension = extension_of(name);
    auto writer =
        extension.empty() || extension == ".pfm" ? nullptr : OIIO::ImageOutput::create(extension.substr(1));
    OIIO::geterror();
    if (!writer || !writer->supports("ioproxy")) {
        fail("{}: cannot write this format; use .exr, .png, .tif, .tga, .jpg, .bmp or .hdr", name);
    }
    return writer;
}

/// Integer formats do not agree on what to call the channels of a grey or colour picture.
std::vector<std::string> channel_names(const OIIO::ImageSpec& spec, std::string_view format) {
    if (format == "openexr" || spec.nchannels > 4) return spec.channelnames;
    const std::vector<std::string> by_count[] = {{"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}};
    return by_count[spec.nchannels - 1];
}

void check_size(const OIIO::ImageSpec& spec, const std::string& name) {
    const int width = max(spec.width, spec.full_width);
    const int height = max(spec.height, spec.full_height);
    if (min(spec.width, spec.height) < 1 || spec.nchannels < 1 || spec.depth > 1 || spec.deep) {
        fail("{}: not a flat picture", name);
    }
    if (max(width, height) > kMaxImageSide || size_t(width) * size_t(height) > kMaxImagePixels ||
        spec.nchannels > kMaxChannels) {
        fail("{}: {}x{} with {} channels is past the limit of {} a side, {} pixels and {} channels", name,
             width, height, spec.nchannels, kMaxImageSide, kMaxImagePixels, kMaxChannels);
    }
}

/// Reads the data window into its place in `image`, whose top left is `origin` in the file's coordinates.
template <class Sample>
bool read_pixels(OIIO::ImageInput& reader, Vec2i origin, Image& image) {
    const OIIO::ImageSpec& spec = reader.spec();
    const size_t stride = size_t(spec.nchannels);
    const Rect data{spec.x - origin.x, spec.y - origin.y, spec.width, spec.height};
    const Rect shown = data.within(image.rect());
    if (shown != image.rect()) {
        for (int c = 0; c < spec.nchannels; ++c) std::fill_n(image.plane(c), image.pixel_count(), 0.f);
    }
    if (shown.empty()) return true;
    Buffer<Sample> samples(data.area() * stride);
    if (!reader.read_image(0, reader.current_miplevel(), 0, spec.nchannels,
                           OIIO::BaseTypeFromC<Sample>::value, samples.data()))
        return false;
    constexpr float kTop = std::integral<Sample> ? 255 : 1;
    for (int y = shown.y; y < shown.bottom(); ++y) {
        const Sample* from =
            &samples[(size_t(y - data.y) * size_t(data.width) + size_t(shown.x - data.x)) * stride];
        for (int c = 0; c < spec.nchannels; ++c) {
            float* to = image.row(c, y) + shown.x;
            for (int x = 0; x < shown.width; ++x) to[x] = float(from[size_t(x) * stride + size_t(c)]);
            if (kTop != 1) std::for_each_n(to, shown.width, [](float& value) { value /= kTop; });
        }
    }
    return true;
}

void read_mips(OIIO::ImageInput& reader, const std::string& name, Image& image) {
    for (int level = 1; max(image.width(), image.height()) >> level > 0 && reader.seek_subimage(0, level);
         ++level) {
        Image& mip = image.mips.emplace_back(max(image.width() >> level, 1), max(image.height() >> level, 1),
                                             image.channels());
        if (!read_pixels<float>(reader, {}, mip))
            fail("{}: mip level {} is truncated or damaged", name, level);
    }
}

class OpenImageIoCodecs final : public Codecs {
public:
    // tehon's own threads already work on several images at once.
    OpenImageIoCodecs() {
        OIIO::attribute("threads", 1);
        OIIO::attribute("exr_threads", -1);
    }

    ImageFormat format_of(const std::string& name) const override {
        const auto writer = writer_for(name);
        const std::string_view format = writer->format_name();
        return {.floats = format == "openexr" || format == "hdr",
                .alpha = writer->supports("alpha") != 0 && format != "jpeg",
                .layers = format == "openexr"};
    }

    Image decode(std::string_view bytes, const std::string& name) const override {
        OIIO::Filesystem::IOMemReader memory(const_cast<char*>(bytes.data()), bytes.size());
        OIIO::Filesystem::IOProxy* proxy = &memory;
        OIIO::ImageSpec config;
        config.attribute("oiio:UnassociatedAlpha", 1);
        config.attribute("oiio:ioproxy", TypeDesc::PTR, static_cast<const void*>(&proxy));
        // Reading tries each format in turn, starting with that of the extension.
        const std::string extension = extension_of(name);
        const auto reader = OIIO::ImageInput::open(extension.empty() ? name + ".png" : name, &config, proxy);
        if (!reader) {
            OIIO::geterror();
            fail("{}: not a picture in any format that can be read, or its header is damaged", name);
        }
        const OIIO::ImageSpec& spec = reader->spec();
        check_size(spec, name);

        // Only EXR's display window is a frame that the data must be placed in.
        const bool framed = std::string_view(reader->format_name()) == "openexr";
        Image image(framed ? spec.full_width : spec.width, framed ? spec.full_height : spec.height,
                    channel_names(spec, reader->format_name()));
        const Vec2i origin = framed ? Vec2i{spec.full_x, spec.full_y} : Vec2i{spec.x, spec.y};
        const bool read = spec.format == TypeDesc::UINT8 ? read_pixels<uint8_t>(*reader, origin, image)
                                                         : read_pixels<float>(*reader, origin, image);
        // A truncated JPEG or TIFF "succeeds", with an error on the side.
        if (!read || reader->has_error()) {
            const std::string reason(trim(reader->geterror()));
            fail("{}: the picture is truncated or damaged{}", name,
                 reason.empty() ? "" : " (" + reason + ")");
        }
        image.integer_bits = spec.format.is_floating_point() ? 0 : int(spec.format.size()) * 8;
        image.half_floats = spec.channelformat(0) == TypeDesc::HALF;
        for (const auto& attribute : spec.extra_attribs) {
            const std::string& key = attribute.name().string();
            if (key.starts_with("tehon") || key == "Software" || key == "Orientation") {
                image.metadata[key] = attribute.get_string();
            }
        }
        if (std::string_view(reader->format_name()) == "dds") read_mips(*reader, name, image);
        return image;
    }

    std::vector<unsigned char> encode(const Image& image, const std::string& name,
                                      bool compress) const override {
        const size_t stride = image.channels().size();
        const ImageFormat format = format_of(name);
        OIIO::ImageSpec spec(image.width(), image.height(), int(stride),
                             format.floats ? TypeDesc::FLOAT : TypeDesc::UINT8);
        spec.channelnames = image.channels();
        spec.alpha_channel = image.find("A").value_or(-1);
        for (const auto& [key, value] : image.metadata) spec.attribute(key, value);
        spec.attribute("DateTime", "");
        spec.attribute("oiio:UnassociatedAlpha", 1);
        spec.attribute("png:compressionLevel", compress ? 6 : 1);
        if (!compress) spec.attribute("png:filter", 16);
        if (format.layers) spec.attribute("compression", compress ? "zip" : "none");

        std::vector<unsigned char> bytes;
        bytes.reserve(format.layers ? image.pixel_count() * stride * sizeof(float) + (size_t{1} << 20) : 0);
        OIIO::Filesystem::IOVecOutput memory(bytes);
        const auto writer = writer_for(name);
        bool written = writer->set_ioproxy(&memory) && writer->open(name, spec);
        std::vector<float> band(size_t(image.width()) * kBandRows * stride);
        for (int top = 0; written && top < image.height(); top += kBandRows) {
            const int rows = min(kBandRows, image.height() - top);
            for (size_t c = 0; c < stride; ++c) {
                const float* from = image.row(int(c), top);
                for (size_t i = 0; i < size_t(rows) * size_t(image.width()); ++i)
                    band[i * stride + c] = from[i];
            }
            written = writer->write_scanlines(top, top + rows, 0, TypeDesc::FLOAT, band.data());
        }
        if (!written || !writer->close()) fail_system("{}: encoding failed: {}", name, writer->geterror());
        return bytes;
    }
};

}  // namespace
}  // namespace tehon

const void* tehon_module() {
    static const tehon::OpenImageIoCodecs codecs;
    return static_cast<const tehon::Codecs*>(&codecs);
}
