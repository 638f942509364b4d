#include "workflow/study/insets.h"

#include "compare/magma.h"
#include "image/image_file.h"
#include "workflow/escape.h"
#include "workflow/reports/report.h"
#include "workflow/study/plot.h"

namespace tehon {
namespace {

// In the figure's own pixels.
constexpr int kCellSide = 120, kCellGap = 6, kCellColumns = 8, kOverviewHeight = 216;
constexpr int kFigureWidth = kCellColumns * (kCellSide + kCellGap) + kCellGap,
              kCellsTop = kOverviewHeight + 36, kCellHeight = 2 * kCellSide + 72;
constexpr int kMostCells = 8 * kCellColumns;

Rect worst_patch(const Comparison& c) {
    const int side = min(clamp(c.pair.height() / 4, 8, kCellSide), min(c.pair.width(), c.pair.height())),
              stride = max(1, side / 2);
    Rect worst{0, 0, side, side};
    double most = 0;
    for (int top = 0; top + side <= c.pair.height(); top += stride) {
        for (int left = 0; left + side <= c.pair.width(); left += stride) {
            double sum = 0;
            for (int i = 0; i < side * side; ++i)
                sum +=
                    c.metrics
                        .flip_map[size_t(top + i / side) * size_t(c.pair.width()) + size_t(left + i % side)];
            if (sum > most) worst = {left, top, side, side};
            most = max(most, sum);
        }
    }
    return worst;
}

/// Each pixel takes its nearest, since not every viewer can be told to keep an image's pixels square.
Image resampled(const Rect& from, Vec2i size, const std::function<float(int channel, int x, int y)>& value) {
    Image image(size.x, size.y, {"R", "G", "B"});
    for (int i = 0; i < 3 * size.y; ++i) {
        for (int x = 0; x < size.x; ++x)
            image.row(i % 3, i / 3)[x] =
                value(i % 3, from.x + x * from.width / size.x, from.y + i / 3 * from.height / size.y);
    }
    return image;
}

std::string shown_part(const Image& linear, const Display& display, const Rect& from, Vec2i size) {
    return data_uri(display_image(
        resampled(from, size, [&](int c, int x, int y) { return linear.row(c, y)[x]; }), display, false));
}

std::string image_element(int x, int y, Vec2i size, const std::string& uri) {
    return fmt::format(
        R"(<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" href="{}"/>)", x, y, size.x,
        size.y, uri);
}

}  // namespace

void Insets::add_truth(const Comparison& c) {
    patch_ = worst_patch(c);
    const double scale = min(double{kOverviewHeight} / c.pair.height(), 640.0 / c.pair.width());
    const Vec2i size{max(1, int(c.pair.width() * scale)), max(1, int(c.pair.height() * scale))};
    overview_ = image_element(kCellGap, 26, size,
                              shown_part(c.pair.golden, c.pair.display, c.pair.golden.rect(), size * 2));
    overview_ += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="none" stroke="#e69f00" stroke-width="2"/>)",
        kCellGap + patch_.x * scale, 26 + patch_.y * scale, patch_.width * scale, patch_.height * scale);
    const Image ramp =
        resampled({0, 0, 1, 256}, {1, 256}, [](int, int, int y) { return 1 - float(y) / 255; });
    overview_ +=
        image_element(size.x + 30, 26, {16, kOverviewHeight}, data_uri(in_magma(ramp.plane(0), 1, 256)));
    overview_ += fmt::format(
        R"(<text x="{0}" y="36">1</text><text x="{0}" y="{1}">FLIP</text><text x="{0}" y="{2}">0</text>)",
        size.x + 52, 30 + kOverviewHeight / 2, 26 + kOverviewHeight);
    add_cell("truth", shown_part(c.pair.golden, c.pair.display, patch_, {2 * kCellSide, 2 * kCellSide}), "");
}

void Insets::add(const std::string& name, const Comparison& c) {
    if (cell_count_ == 0) add_truth(c);
    if (cell_count_ == kMostCells) {
        ++left_out_;
        return;
    }
    const Vec2i size{2 * kCellSide, 2 * kCellSide};
    const Image errors = resampled(patch_, size, [&](int, int x, int y) {
        return c.metrics.flip_map[size_t(y) * size_t(c.pair.width()) + size_t(x)];
    });
    add_cell(name, shown_part(c.pair.capture, c.pair.display, patch_, size),
             data_uri(in_magma(errors.plane(0), size.x, size.y)));
}

void Insets::add_cell(const std::string& name, const std::string& picture, const std::string& error) {
    const int x = kCellGap + cell_count_ % kCellColumns * (kCellSide + kCellGap),
              y = kCellsTop + cell_count_ / kCellColumns * kCellHeight;
    ++cell_count_;
    cells_ += image_element(x, y, {kCellSide, kCellSide}, picture);
    if (!error.empty()) cells_ += image_element(x, y + kCellSide + 2, {kCellSide, kCellSide}, error);
    int baseline = y + (error.empty() ? 1 : 2) * kCellSide + 3;
    for (const std::string& word : split(name, ' '))
        cells_ += fmt::format(R"(<text x="{}" y="{}" font-size="10">{}</text>)", x, baseline += 12,
                              markup_text(word));
}

std::string Insets::svg() const {
    const int height = kCellsTop + (cell_count_ + kCellColumns - 1) / kCellColumns * kCellHeight;
    return svg_figure(kFigureWidth, height,
                      fmt::format(R"(<text x="{}" y="17">{}{}</text>{}{})", kCellGap, markup_text(title_),
                                  left_out_ > 0 ? fmt::format(" (and {} more variants)", left_out_) : "",
                                  overview_, cells_));
}
}  // namespace tehon
