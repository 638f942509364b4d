#include "image/image_file.h"

#include "base/module.h"
#include "base/parallel.h"
#include "image/codecs.h"
#include "image/marks.h"

namespace tehon {
namespace {

std::string_view as_chars(const std::vector<unsigned char>& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

const Codecs& codecs() {
    static const auto* const loaded = static_cast<const Codecs*>(load_module("libtehon-codecs.so"));
    return *loaded;
}

Image read_image(const Path& path) {
    const std::string bytes = read_bytes(path);
    return codecs().decode(bytes, path.string());
}

void check_image_path(const Path& path) {
    check_writable(path);
    codecs().format_of(path.string());
}

Display display_of(const Image& image) {
    const auto value = [&](const char* key, const char* fallback) {
        return image.metadata.contains(key) ? image.metadata.at(key) : fallback;
    };
    return {from_name<DisplayTransform>(value(kDisplayKey, "srgb")),
            float(parse_number(value(kExposureKey, "0")).value_or(0))};
}

Image display_image(const Image& linear, const Display& display, bool with_alpha) {
    Image shown(linear.width(), linear.height(), {"R", "G", "B"});
    shown.metadata = linear.metadata;
    shown.integer_bits = 8;
    const float* alpha = with_alpha ? linear.plane(*linear.find("A")) : nullptr;
    if (alpha != nullptr) std::copy_n(alpha, linear.pixel_count(), shown.plane(shown.add_channel("A")));
    const ColorView colors(linear);
    parallel_chunks(linear.pixel_count(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; i += kLanes) {
            Vec3 color = colors.packet(i);
            if (alpha != nullptr) color = keep(Float::load(alpha + i) > 0, color / Float::load(alpha + i));
            store_colors(each(display.encode(color), [](Float x) { return quantize(x, 8); }), shown, i, end);
        }
    });
    return shown;
}

std::string encode_image(const Image& image, const std::string& name) {
    return std::string(as_chars(codecs().encode(image, name, false)));
}

void write_image(const Path& path, const Image& linear, const Display& display, bool compress) {
    const ImageFormat format = codecs().format_of(path.string());
    const auto write = [&](const Image& image) {
        write_file(path, as_chars(codecs().encode(image, path.string(), compress)));
    };
    if (format.layers) {
        write(linear);
    } else if (format.floats) {
        const auto [r, g, b] = linear.color_channels();
        write(linear.extract(linear.rect(), {r, g, b}));
    } else {
        write(display_image(linear, display, format.alpha && linear.has_transparency()));
    }
}

}  // namespace tehon
