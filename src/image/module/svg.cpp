#include "image/module/svg.h"

#include <librsvg/rsvg.h>

#include "base/error.h"

namespace tehon {
Image draw_with_librsvg(std::string_view svg, double scale) {
    const std::unique_ptr<RsvgHandle, decltype(&g_object_unref)> handle(
        rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(svg.data()), svg.size(), nullptr),
        g_object_unref);
    double width = 0, height = 0;
    if (!handle || rsvg_handle_get_intrinsic_size_in_pixels(handle.get(), &width, &height) == 0)
        fail_system("a figure cannot be read");
    Image image(int(width * scale), int(height * scale), {"R", "G", "B"});
    const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, image.width(), image.height()), cairo_surface_destroy);
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context(cairo_create(surface.get()),
                                                                     cairo_destroy);
    const RsvgRectangle whole{0, 0, double(image.width()), double(image.height())};
    if (rsvg_handle_render_document(handle.get(), context.get(), &whole, nullptr) == 0)
        fail_system("a figure cannot be drawn");
    cairo_surface_flush(surface.get());
    for (int y = 0; y < image.height(); ++y) {
        const unsigned char* bgrx = cairo_image_surface_get_data(surface.get()) +
                                    ptrdiff_t{y} * cairo_image_surface_get_stride(surface.get());
        for (int c = 0; c < 3; ++c) {
            for (int x = 0; x < image.width(); ++x) image.row(c, y)[x] = float(bgrx[4 * x + 2 - c]) / 255;
        }
    }
    return image;
}
}  // namespace tehon
