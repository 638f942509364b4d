#include "workflow/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "workflow/escape.h"

namespace tehon {
namespace {

/// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array kColors = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

struct Axis {
    double first_pixel, last_pixel;
    double low = 1e300, high = 0;

    void include(double value) {
        low = std::min(low, value / 1.2);
        high = std::max(high, value * 1.2);
    }
    double place(double value) const {
        return std::lerp(first_pixel, last_pixel,
                         std::log(std::clamp(value, low, high) / low) / std::log(high / low));
    }

    std::vector<double> ticks() const {
        std::vector<double> all;
        for (int power = int(std::floor(std::log10(low))); std::pow(10, power) < high; ++power) {
            for (int digit = 1; digit < 10; ++digit) {
                const double value = digit * std::pow(10, power);
                const bool is_wanted =
                    digit == 1 || high < 5 * low || (high < 300 * low && (digit == 2 || digit == 5));
                if (is_wanted && value >= low && value <= high) all.push_back(value);
            }
        }
        return all;
    }
};

}  // namespace

std::string plot_svg(const std::string& x_name, const std::string& y_name, std::vector<Series> all) {
    Axis x{70, 500}, y{310, 15};
    for (Series& series : all) {
        std::erase_if(series.points,
                      [](const PlotPoint& p) { return !(p.x > 0 && p.y > 0 && std::isfinite(p.x + p.y)); });
        std::ranges::sort(series.points, {}, &PlotPoint::x);
        for (const PlotPoint& p : series.points) {
            x.include(p.x);
            y.include(p.y);
        }
    }
    std::string svg =
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 360" font-family="sans-serif" font-size="12"><rect width="760" height="360" fill="white"/>)";
    for (const double tick : x.ticks())
        svg += fmt::format(
            R"(<path d="M{0:.1f} 15V310" stroke="#ddd"/><text x="{0:.1f}" y="326" text-anchor="middle">{1:g}</text>)",
            x.place(tick), tick);
    for (const double tick : y.ticks())
        svg += fmt::format(
            R"(<path d="M70 {0:.1f}H500" stroke="#ddd"/><text x="64" y="{0:.1f}" dy="4" text-anchor="end">{1:g}</text>)",
            y.place(tick), tick);
    svg += fmt::format(
        R"svg(<path d="M70 15V310H500" fill="none" stroke="black"/><text x="285" y="348" text-anchor="middle">{}</text><text transform="translate(14 162) rotate(-90)" text-anchor="middle">{}</text>)svg",
        markup_text(x_name), markup_text(y_name));
    for (size_t i = 0; i < all.size(); ++i) {
        svg += fmt::format(R"(<g fill="{0}"><text x="515" y="{1}">{2}</text><g stroke="{0}">)",
                           kColors[i % kColors.size()], 26 + 17 * i, markup_text(all[i].name));
        std::string line;
        for (const PlotPoint& p : all[i].points) {
            line += fmt::format("{:.1f},{:.1f} ", x.place(p.x), y.place(p.y));
            svg += fmt::format(
                R"(<path d="M{0:.1f} {2:.1f}V{3:.1f}"/><circle cx="{0:.1f}" cy="{1:.1f}" r="3"><title>{4}</title></circle>)",
                x.place(p.x), y.place(p.y), y.place(p.low), y.place(p.high), markup_text(p.label));
        }
        svg += fmt::format(R"(<polyline points="{}" fill="none"/></g></g>)", all[i].is_joined ? line : "");
    }
    return svg + "</svg>\n";
}

}  // namespace tehon
