#include "workflow/study/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "workflow/escape.h"

namespace tehon {
namespace {

/// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array kColors = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

constexpr size_t kMostLegendLines = 200;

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
    std::erase_if(all, [](const Series& series) { return series.points.empty(); });
    if (all.empty()) return "";
    std::string svg;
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
    std::vector<std::string> legend;
    const auto add_to_legend = [&](const std::string& text) {
        legend.push_back(text);
        return legend.size() > kMostLegendLines
                   ? ""
                   : fmt::format(R"(<text x="515" y="{}" stroke="none">{}</text>)", 9 + 17 * legend.size(),
                                 markup_text(text));
    };
    for (size_t i = 0; i < all.size(); ++i) {
        svg += fmt::format(R"(<g fill="{0}" stroke="{0}" stroke-dasharray="{1}">{2})",
                           kColors[i % kColors.size()], i < kColors.size() ? "none" : "4 3",
                           add_to_legend(all[i].name));
        std::string line;
        for (const PlotPoint& p : all[i].points) {
            line += fmt::format("{:.1f},{:.1f} ", x.place(p.x), y.place(p.y));
            svg += fmt::format(
                R"(<path d="M{0:.1f} {2:.1f}V{3:.1f}"/><circle cx="{0:.1f}" cy="{1:.1f}" r="3"><title>{4}</title></circle>)",
                x.place(p.x), y.place(p.y), y.place(p.low), y.place(p.high), markup_text(p.label));
            if (!all[i].is_labelled) continue;
            const auto number = &p - all[i].points.data() + 1;
            svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" stroke="none" text-anchor="end">{}</text>{})",
                               x.place(p.x) - 5, y.place(p.y) + 13, number,
                               add_to_legend(fmt::format("{}: {}", number, p.label)));
        }
        svg += fmt::format(R"(<polyline points="{}" fill="none"/></g>)", all[i].is_joined ? line : "");
    }
    const size_t longest = std::ranges::max(legend, {}, &std::string::size).size();
    return svg_figure(525 + 7 * int(std::min<size_t>(longest, 100)),
                      std::max(360, 20 + 17 * int(std::min(legend.size(), kMostLegendLines))), svg);
}

std::string bars_svg(const std::string& name, const std::vector<PlotPoint>& bars) {
    const auto shown = std::span(bars).first(std::min(bars.size(), kMostLegendLines));
    double longest = 1e-30;
    for (const PlotPoint& bar : shown) longest = std::max(longest, bar.high);
    std::string svg = fmt::format(R"(<text x="240" y="18">{}{}</text>)", markup_text(name),
                                  shown.size() < bars.size() ? " (the first rows only)" : "");
    int y = 14;
    for (const PlotPoint& bar : shown) {
        const auto place = [&](double value) { return 240 + 440 * value / longest; };
        y += 24;
        svg += fmt::format(
            R"(<path d="M240 {0}H{1:.1f}" stroke="{2}" stroke-width="16"/><path d="M{3:.1f} {0}H{4:.1f}" stroke="black"/>)",
            y, place(bar.y), kColors[0], place(bar.low), place(bar.high));
        svg += fmt::format(
            R"(<text x="232" y="{0}" text-anchor="end">{1}</text><text x="{2:.1f}" y="{0}">{3:.3g}</text>)",
            y + 4, markup_text(bar.label), place(bar.high) + 6, bar.y);
    }
    return svg_figure(760, y + 22, svg);
}

std::string svg_figure(int width, int height, const std::string& elements) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12">)"
        R"(<rect width="{0}" height="{1}" fill="white"/>{2}</svg>)"
        "\n",
        width, height, elements);
}

}  // namespace tehon
