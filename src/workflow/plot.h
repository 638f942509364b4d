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
};

/// On logarithmic axes, so points that are not above zero are left out.
std::string plot_svg(const std::string& x_name, const std::string& y_name, std::vector<Series> all);

}  // namespace tehon
