#include "workflow/study/study_report.h"

#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "workflow/escape.h"
#include "workflow/reports/report.h"
#include "workflow/study/plot.h"
#include "workflow/study/study_results.h"

namespace tehon {
namespace {

struct PlottedError {
    std::string column, title;
};

PlotPoint point_of(const Json& row, double x, const PlottedError& error) {
    return {x, row[error.column], row[error.column + "_low"], row[error.column + "_high"], row["variant"]};
}

std::string cost_figure(const Json& results, const PlottedError& error) {
    const std::string cost = results["cost"];
    std::map<std::string, std::vector<PlotPoint>> by_scene;
    for (const Json& row : results["rows"]) {
        if (row[cost].is_number()) by_scene[row["scene"]].push_back(point_of(row, row[cost], error));
    }
    std::vector<Series> all;
    for (const auto& [scene, points] : by_scene) {
        Series beaten{scene + ": other variants", {}, false},
            front{scene + ": Pareto front", {}, true, by_scene.size() == 1};
        for (const PlotPoint& p : points) {
            const bool is_beaten = std::ranges::any_of(points, [&](const PlotPoint& q) {
                return q.x <= p.x && q.y <= p.y && (q.x < p.x || q.y < p.y);
            });
            (is_beaten ? beaten : front).points.push_back(p);
        }
        all.insert(all.end(), {front, beaten});
    }
    std::string title = cost;
    std::ranges::replace(title, '_', ' ');
    return plot_svg(title, error.title, all);
}

/// A line for each setting of the other keys. Empty if the key's values are not numbers.
std::string convergence_figure(const Study& study, const Json& rows, size_t key) {
    std::vector<Series> all;
    for (size_t r = 0; r < study.rows.size(); ++r) {
        const StudyRow& row = study.rows[r];
        const std::optional<double> x = parse_number(row.values[key]);
        if (!x) continue;
        std::string name = row.scene;
        for (size_t k = 0; k < study.keys.size(); ++k)
            name += k == key ? "" : " " + setting_name(study.keys[k], row.values[k]);
        const auto found = std::ranges::find(all, name, &Series::name);
        (found != all.end() ? *found : all.emplace_back(Series{name, {}}))
            .points.push_back(point_of(rows[r], *x, {"rmse", ""}));
    }
    return plot_svg(study.keys[key], "RMSE", all);
}

std::vector<std::pair<std::string, std::string>> figures_of(const Study& study, const Json& results) {
    std::vector<std::pair<std::string, std::string>> figures;
    if (study.keys.empty()) {
        std::vector<PlotPoint> bars;
        for (const Json& row : results["rows"]) {
            bars.push_back(point_of(row, 0, {"rmse", ""}));
            bars.back().label = fmt::format("{}: {}", row["scene"].get<std::string>(), bars.back().label);
        }
        figures.emplace_back("budget", bars_svg("RMSE with only this term approximate", bars));
    } else {
        figures = {{"cost", cost_figure(results, {"rmse", "RMSE"})},
                   {"cost-flip", cost_figure(results, {"flip", "FLIP"})}};
    }
    for (size_t k = 0; k < study.keys.size(); ++k)
        figures.emplace_back(fmt::format("convergence-{}", k + 1),
                             convergence_figure(study, results["rows"], k));
    for (size_t i = 0; i < study.insets.size(); ++i)
        figures.emplace_back(fmt::format("insets-{}", i + 1), study.insets[i]);
    std::erase_if(figures, [](const auto& figure) { return figure.second.empty(); });
    return figures;
}

}  // namespace

void write_report(const Study& study, const Json& results, StudyFolder& folder) {
    const auto figures = figures_of(study, results);
    parallel_for(figures.size(), [&](size_t i) {
        const auto& [name, svg] = figures[i];
        write_file(folder.claim(name + ".svg"), svg);
        write_file(folder.claim(name + ".png"), encode_image(codecs().draw_svg(svg, 2), "figure.png"));
    });
    std::string body = fmt::format("<pre class=\"table\">{}</pre>", markup_text(summary_of(results)));
    for (const auto& [name, svg] : figures)
        body += body.size() < kMostPageBytes / 2 ? svg
                                                 : fmt::format("<p>The page is full. See {}.svg.</p>", name);
    for (const StudyRow& row : study.rows) {
        body += fmt::format(
            R"(<details open><summary><b>{}: {}</b><span class="note">FLIP {:.3g}</span></summary>{}</details>)",
            markup_text(row.scene), markup_text(row.variant), row.flip.value,
            row.viewer.empty() ? "<p>The page is full. See the folder of pictures.</p>" : row.viewer);
    }
    write_file(
        folder.claim("report.html"),
        html_page("Study", "Intervals are 95%. Every error map shows FLIP on one scale, from 0 to 1.", body));
}
}  // namespace tehon
