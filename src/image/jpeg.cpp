#include "image/jpeg.h"

#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "base/error.h"

namespace tehon {
namespace {

/// libjpeg only warns of a file that is cut short, and fills in the rest. So its warnings are errors too.
void fail_with_jpeg_message(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> cause{};
    state->err->format_message(state, cause.data());
    fail("the picture is truncated or damaged ({})", cause.data());
}

std::optional<Bitmap> read_jpeg(std::string_view bytes) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct state{.err = jpeg_std_error(&errors)};
    errors.error_exit = errors.output_message = fail_with_jpeg_message;
    jpeg_create_decompress(&state);
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&state,
                                                                                    jpeg_destroy_decompress);
    jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&state, TRUE);
    if (state.out_color_space != JCS_GRAYSCALE && state.out_color_space != JCS_RGB) return {};
    const Vec2i size{int(state.image_width), int(state.image_height)};
    check_image_size(size.x, size.y, 3);
    jpeg_start_decompress(&state);
    Bitmap bitmap(size, {.channels = state.output_components});
    for (int y = 0; y < size.y; ++y) {
        JSAMPROW row = bitmap.row(y);
        jpeg_read_scanlines(&state, &row, 1);
    }
    return bitmap;
}

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }

std::optional<Bitmap> decode_jpeg(std::string_view bytes, const std::string& name) {
    return with_context(name, [&] { return read_jpeg(bytes); });
}

}  // namespace tehon
