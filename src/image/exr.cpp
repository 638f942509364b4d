#include "image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>

#include "base/parallel.h"

namespace tehon {
namespace {

class MemoryInput final : public Imf::IStream {
public:
    MemoryInput(std::string_view bytes, const std::string& name) : IStream(name.c_str()), bytes_(bytes) {}

    bool read(char* to, int size) override {
        if (size < 0 || position_ > bytes_.size() || bytes_.size() - position_ < size_t(size))
            throw std::runtime_error("it ends early");
        position_ += bytes_.copy(to, size_t(size), position_);
        return position_ < bytes_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    uint64_t position_ = 0;
};

class WriterOutput final : public Imf::OStream {
public:
    explicit WriterOutput(FileWriter& file) : OStream(""), file_(file) {}

    void write(const char* bytes, int size) override { file_.write({bytes, size_t(size)}); }
    uint64_t tellp() override { return file_.position(); }
    void seekp(uint64_t position) override { file_.seek(position); }

private:
    FileWriter& file_;
};

/// The file has them in the alphabet's order.
std::vector<std::string> channels_in(const Imf::Header& header) {
    std::vector<std::string> names;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1)
            fail("its channel {} is subsampled; save it as RGB", channel.name());
        names.emplace_back(channel.name());
    }
    std::ranges::stable_sort(names, {}, [](const std::string& name) {
        const size_t own = name.rfind('.') + 1;
        return std::pair(name.substr(0, own), name.size() == own + 1
                                                  ? std::string_view("RGBXYZA").find(name[own])
                                                  : name.size() + 9);
    });
    return names;
}

Rect rect_of(const Imath::Box2i& box) { return {box.min.x, box.min.y, box.size().x + 1, box.size().y + 1}; }

Image read_windows(Imf::InputFile& file) {
    const Imf::Header& header = file.header();
    const Rect data = rect_of(header.dataWindow()), display = rect_of(header.displayWindow());
    const std::vector<std::string> channels = channels_in(header);
    for (const Rect& window : {data, display}) check_image_size(window.width, window.height, channels.size());
    Image stored(data.width, data.height, channels);
    Imf::FrameBuffer planes;
    for (size_t c = 0; c < channels.size(); ++c)
        planes.insert(channels[c], Imf::Slice::Make(Imf::FLOAT, stored.plane(int(c)), header.dataWindow()));
    file.setFrameBuffer(planes);
    file.readPixels(data.y, data.bottom() - 1);
    if (data == display) return stored;

    Image shown(display.width, display.height, channels);
    const Rect both = data.within(display);
    for (int c = 0; c < int(channels.size()); ++c) {
        std::fill_n(shown.plane(c), shown.pixel_count(), 0.f);
        for (int y = both.y; y < both.bottom() && !both.empty(); ++y)
            std::copy_n(stored.row(c, y - data.y) + (both.x - data.x), both.width,
                        shown.row(c, y - display.y) + (both.x - display.x));
    }
    return shown;
}

bool is_color(const std::string& channel) {
    const std::string own = channel.substr(channel.rfind('.') + 1);
    return own == "R" || own == "G" || own == "B" || own == "A";
}

/// Returns how many were out of range.
size_t to_halves(std::span<const float> values, std::vector<Imath::half>& halves) {
    constexpr float kLargest = 65504;
    size_t lowered = 0;
    halves.resize(values.size());
    std::ranges::transform(values, halves.begin(), [&](float value) {
        if (!(abs(value) > kLargest) || std::isinf(value)) return Imath::half(value);
        ++lowered;
        return Imath::half(std::copysign(kLargest, value));
    });
    return lowered;
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

Image decode_exr(std::string_view bytes, const std::string& name) try {
    // The reader allocates by the header's word, before we can look at it.
    Imf::Header::setMaxImageSize(kMaxImageSide, kMaxImageSide);
    Imf::Header::setMaxTileSize(kMaxImageSide, kMaxImageSide);
    MemoryInput input(bytes, name);
    Imf::InputFile file(input);
    Image image = with_context(name, [&] { return read_windows(file); });
    const Imf::Header& header = file.header();
    image.half_floats = header.channels()[image.channels()[0]].type == Imf::HALF;
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute) {
        const auto* text = header.findTypedAttribute<Imf::StringAttribute>(attribute.name());
        if (text != nullptr && is_kept_metadata(attribute.name()))
            image.metadata[attribute.name()] = text->value();
    }
    return image;
} catch (const Error&) {
    throw;
} catch (const std::bad_alloc&) {
    throw;
} catch (const std::exception& error) {
    fail("{}: the picture is truncated or damaged ({})", name, error.what());
}

size_t write_exr(FileWriter& file, const Image& image, const OutputSettings& settings) {
    constexpr std::array kMethods = {Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::ZIPS_COMPRESSION,
                                     Imf::PIZ_COMPRESSION, Imf::RLE_COMPRESSION};
    constexpr int kBandRows = 256;
    Imf::Header header(image.width(), image.height());
    header.compression() = kMethods[size_t(settings.compression)];
    for (const auto& [key, value] : image.metadata) header.insert(key, Imf::StringAttribute(value));
    for (const std::string& name : image.channels())
        header.channels().insert(name,
                                 Imf::Channel(settings.half && is_color(name) ? Imf::HALF : Imf::FLOAT));
    if (settings.compression != Compression::kNone && thread_limit() > 1 && Imf::globalThreadCount() == 0)
        Imf::setGlobalThreadCount(thread_limit());

    WriterOutput output(file);
    Imf::OutputFile exr(output, header);
    std::vector<std::vector<Imath::half>> halves(image.channels().size());
    size_t lowered = 0;
    for (int top = 0; top < image.height(); top += kBandRows) {
        const Rect band = Rect{0, top, image.width(), kBandRows}.within(image.rect());
        Imf::FrameBuffer planes;
        for (size_t c = 0; c < halves.size(); ++c) {
            const Imf::PixelType type = header.channels()[image.channels()[c]].type;
            const void* values = image.row(int(c), top);
            if (type == Imf::HALF) {
                lowered += to_halves({image.row(int(c), top), band.area()}, halves[c]);
                values = halves[c].data();
            }
            planes.insert(image.channels()[c],
                          Imf::Slice::Make(type, values, {0, top}, band.width, band.height));
        }
        exr.setFrameBuffer(planes);
        exr.writePixels(band.height);
    }
    return lowered;
}
}  // namespace tehon
