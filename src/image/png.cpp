#include "image/png.h"

#include <png.h>
#include <zlib.h>

#include "base/error.h"

namespace tehon {
namespace {

/// libpng's two structures, for reading or for writing. Its errors become exceptions.
struct PngState {
    explicit PngState(bool is_read)
        : reads(is_read),
          png((reads ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, nullptr,
              [](png_structp, const char* cause) { fail("the picture is truncated or damaged ({})", cause); },
              [](png_structp, const char*) {})),
          info(png_create_info_struct(png)) {
        if (info == nullptr) throw std::bad_alloc();
    }
    ~PngState() {
        reads ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
    }
    PngState(const PngState&) = delete;
    PngState& operator=(const PngState&) = delete;

    bool reads;
    png_structp png;
    png_infop info;
};

void take_png_bytes(png_structp png, png_bytep to, size_t size) {
    std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < size) png_error(png, "it ends early");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(to), size));
}

Bitmap read_png(std::string_view bytes) {
    const PngState state(true);
    png_set_read_fn(state.png, &bytes, take_png_bytes);
    png_read_info(state.png, state.info);
    const auto width = int(png_get_image_width(state.png, state.info)),
               height = int(png_get_image_height(state.png, state.info));
    check_image_size(width, height, 4);
    png_set_expand(state.png);
    png_set_swap(state.png);
    const int passes = png_set_interlace_handling(state.png);
    png_read_update_info(state.png, state.info);

    Bitmap bitmap({width, height}, {png_get_bit_depth(state.png, state.info) == 16 ? SampleType::kUnorm16
                                                                                   : SampleType::kUnorm8,
                                    png_get_channels(state.png, state.info)});
    // Each pass of an interlaced picture adds to every row.
    for (int row = 0; row < passes * height; ++row)
        png_read_row(state.png, bitmap.row(row % height), nullptr);
    png_textp texts = nullptr;
    const int count = png_get_text(state.png, state.info, &texts, nullptr);
    for (const png_text& text : std::span(texts, size_t(count))) {
        if (is_kept_metadata(text.key)) bitmap.metadata[text.key] = text.text;
    }
    return bitmap;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

Bitmap decode_png(std::string_view bytes, const std::string& name) {
    return with_context(name, [&] { return read_png(bytes); });
}

std::string encode_png(const Image& shown, bool compress) {
    const size_t stride = shown.channels().size();
    const PngState state(false);
    std::string bytes;
    const auto append = [](png_structp png, png_bytep data, size_t size) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(state.png, &bytes, append, [](png_structp) {});
    png_set_IHDR(state.png, state.info, uint32_t(shown.width()), uint32_t(shown.height()), 8,
                 stride == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!compress) {
        png_set_filter(state.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_strategy(state.png, Z_RLE);
    }
    for (auto [key, value] :
         std::vector<std::pair<std::string, std::string>>(shown.metadata.begin(), shown.metadata.end())) {
        const png_text text{
            .compression = PNG_ITXT_COMPRESSION_NONE, .key = key.data(), .text = value.data()};
        png_set_text(state.png, state.info, &text, 1);
    }
    png_write_info(state.png, state.info);
    std::vector<png_byte> row((size_t(shown.width()) + kLanes) * stride);
    for (int y = 0; y < shown.height(); ++y) {
        for (int x = 0; x < shown.width(); x += kLanes) {
            for (size_t c = 0; c < stride; ++c) {
                const Int codes = nearest_int(saturate(Float::load(shown.row(int(c), y) + x)) * 255);
                for (int lane = 0; lane < kLanes; ++lane)
                    row[size_t(x + lane) * stride + c] = png_byte(codes[lane]);
            }
        }
        png_write_row(state.png, row.data());
    }
    png_write_end(state.png, nullptr);
    return bytes;
}
}  // namespace tehon
