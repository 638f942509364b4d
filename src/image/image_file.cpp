#include "image/image_file.h"

#include "base/module.h"
#include "base/parallel.h"
#include "image/dds.h"
#include "image/exr.h"
#include "image/jpeg.h"
#include "image/marks.h"
#include "image/png.h"

namespace tehon {

const Codecs& codecs() {
    static const auto* const loaded = static_cast<const Codecs*>(load_module("codecs.so"));
    return *loaded;
}

namespace {

StoredPicture decode_with_metadata(std::string_view bytes, const std::string& name, bool holds_colors) {
    if (bytes.starts_with("tehon work"))
        fail("{}: is a checkpoint or a shard's part, not a picture; tehon merge joins parts", name);
    return is_exr(bytes)   ? decode_exr(bytes, name, holds_colors)
           : is_dds(bytes) ? decode_dds(bytes, name)
           : is_png(bytes) ? decode_png(bytes, name)
                           : codecs().decode(bytes, name);
}

}  // namespace

StoredPicture decode_picture(std::string_view bytes, const std::string& name, bool holds_colors) {
    if (std::optional<Bitmap> jpeg = is_jpeg(bytes) ? decode_jpeg(bytes, name) : std::nullopt)
        return std::move(*jpeg);
    return decode_with_metadata(bytes, name, holds_colors);
}

Image decode_image(std::string_view bytes, const std::string& name, bool holds_colors) {
    return as_image(decode_with_metadata(bytes, name, holds_colors));
}

Image read_image(const Path& path) { return decode_image(read_bytes(path), path.string()); }

ImageFormat format_of(const Path& path) {
    static const std::map<std::string, ImageFormat> kFormats = {
        {".exr", {true, true, true, false}},
        {".hdr", {.floats = true}},
        {".png", {.alpha = true, .needs_codecs = false}},
        {".tif", {.alpha = true}},
        {".tiff", {.alpha = true}},
        {".tga", {.alpha = true}},
        {".bmp", {.alpha = true}},
        {".jpg", {}},
        {".jpeg", {}}};
    const auto found = kFormats.find(extension_of(path));
    if (found == kFormats.end())
        fail("{}: cannot write this format; use .exr, .png, .tif, .tga, .jpg, .bmp or .hdr", path.string());
    return found->second;
}

void check_image_path(const Path& path) {
    check_writable(path);
    format_of(path);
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
    const float* alpha = with_alpha ? linear.plane(*linear.alpha_channel()) : nullptr;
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

std::string encode_image(const Image& image, const std::string& name, bool compress) {
    return extension_of(name) == ".png" ? encode_png(image, compress) : codecs().encode(image, name);
}

std::vector<std::string> write_image(const Path& path, const Image& linear, const OutputSettings& settings,
                                     Durability durability) {
    const ImageFormat format = format_of(path);
    FileWriter file(path);
    const auto encode = [&](Image image) {
        image.metadata.erase(kInstancesKey);
        file.write(encode_image(image, path.string(), settings.compression != Compression::kNone));
    };
    size_t lowered = 0;
    if (format.layers) {
        lowered = write_exr(file, linear, settings);
    } else if (format.floats) {
        const auto [r, g, b] = linear.color_channels();
        Image colors =
            linear.extract(linear.rect(), {r, g, b}).rearranged(linear.rect(), {0, 1, 2}, {"R", "G", "B"});
        // Radiance's format has no sign, and a negative value would wrap round to a bright one.
        for (int c = 0; c < 3; ++c)
            std::for_each_n(colors.plane(c), colors.pixel_count(),
                            [](float& value) { value = value > 0 ? min(value, 1e38f) : 0; });
        encode(std::move(colors));
    } else {
        encode(display_image(linear, settings.display, format.alpha && linear.has_transparency()));
    }
    file.commit(durability);
    if (lowered == 0) return {};
    return {fmt::format("{}: {} values are too large for half floats, and are stored as 65504", path.string(),
                        lowered)};
}

}  // namespace tehon
