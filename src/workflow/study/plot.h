#pragma once

#include <string>
#include <vector>

namespace tehon {

struct PlotPoint {
    double x, y, low, high;
    std::string label;
};

struct Series {
    std::string name;
    std::vector<PlotPoint> points;
    bool is_joined = true;
    bool is_labelled = false;
};

/// On logarithmic axes, so points that are not above zero are left out. Empty if none is left.
std::string plot_svg(const std::string& x_name, const std::string& y_name, std::vector<Series> all);

/// A bar for each point's y, from zero.
std::string bars_svg(const std::string& name, const std::vector<PlotPoint>& bars);

/// A whole SVG file, black on white.
std::string svg_figure(int width, int height, const std::string& elements);

}  // namespace tehon
