#include "workflow/study/study_results.h"

#include <nlohmann/json.hpp>

#include "load/scene_file/identity.h"
#include "workflow/escape.h"

namespace tehon {
namespace {

Json row_json(const Study& study, const StudyRow& row) {
    Json json = {{"scene", row.scene}, {"variant", row.variant}};
    for (size_t k = 0; k < study.keys.size(); ++k) json[study.keys[k]] = row.values[k];

    for (const auto& [name, interval] : {std::pair<std::string, Interval>{"flip", row.flip},
                                         {"rmse", row.error.rmse},
                                         {"relative_mse", row.error.relative_mse},
                                         {"bias", row.error.bias}}) {
        json.update({{name, interval.value}, {name + "_low", interval.low}, {name + "_high", interval.high}});
    }
    json.update({{"noise_rmse", row.error.noise_rmse}, {"flip_floor", row.flip_floor}});
    for (size_t c = 0; c < row.costs.size(); ++c)
        json[kNames<Cost>[c]] = row.has_costs ? Json(row.costs[c]) : Json();
    json["seconds"] = row.has_costs ? Json(row.seconds) : Json();
    return json;
}

/// A march's or the fog's own count. Else that which differs most between variants of a scene; or the
/// seconds, if none does by much.
std::string ranking_cost(const Study& study) {
    for (const std::string& key : study.keys) {
        const std::optional<Term> term = role_of(key).approximates;
        if (term == Term::kSdf || term == Term::kFog)
            return name_of(term == Term::kSdf ? Cost::kFieldEvaluations : Cost::kFogSteps);
    }
    std::string chosen = "seconds";
    double widest = 1.1;
    for (size_t c = 0; c < kNames<Cost>.size(); ++c) {
        std::map<std::string, std::set<double>> by_scene;
        for (const StudyRow& row : study.rows) {
            if (row.has_costs) by_scene[row.scene].insert(double(row.costs[c]) + 1);
        }
        for (const auto& [scene, costs] : by_scene) {
            if (*costs.rbegin() <= 1.1 * widest * *costs.begin()) continue;
            widest = *costs.rbegin() / *costs.begin();
            chosen = kNames<Cost>[c];
        }
    }
    return chosen;
}

std::string cell_text(const Json& value) {
    return value.is_string()   ? value.get<std::string>()
           : value.is_number() ? fmt::format("{:.4g}", value.get<double>())
                               : "";
}

/// The main columns, headings first, with each cell passed through `escape`.
std::vector<std::vector<std::string>> short_table(
    const Json& results, const std::function<std::string(const std::string&)>& escape) {
    const std::vector<std::string> columns = {"scene",    "variant",    "flip",
                                              "flip_low", "flip_high",  "rmse",
                                              "rmse_low", "rmse_high",  "relative_mse",
                                              "bias",     "noise_rmse", results["cost"].get<std::string>()};
    std::vector<std::vector<std::string>> table(results["rows"].size() + 1);
    for (size_t r = 0; r < table.size(); ++r) {
        for (const std::string& column : columns)
            table[r].push_back(escape(r == 0 ? column : cell_text(results["rows"][r - 1][column])));
    }
    return table;
}

std::string csv_of(const Json& rows) {
    std::vector<std::string> cells;
    for (const auto& [name, value] : rows[0].items()) cells.push_back(csv_field(name));
    std::string text = join(cells, ",") + "\n";
    for (const Json& row : rows) {
        cells.clear();
        for (const Json& value : row)
            cells.push_back(value.is_string() ? csv_field(value) : value.is_null() ? "" : value.dump());
        text += join(cells, ",") + "\n";
    }
    return text;
}

std::string latex_of(const Json& results) {
    std::string text = "\\begin{tabular}{llrrrrrrrrrr}\n";
    const auto table = short_table(results, latex_text);
    for (size_t r = 0; r < table.size(); ++r)
        text += join(table[r], " & ") + (r == 0 ? " \\\\ \\hline\n" : " \\\\\n");
    return text + "\\end{tabular}\n";
}

}  // namespace

Target parse_target(const std::string& text) {
    const std::vector<std::string> parts = split(text, '=');
    const std::optional<double> limit = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
    if (!limit || (parts[0] != "flip" && parts[0] != "rmse" && parts[0] != "relative_mse"))
        fail("--target {}: must be flip, rmse or relative_mse, then = and a number", text);
    return {parts[0], *limit};
}

Json to_json(const Study& study) {
    const std::optional<Target> target =
        study.target.empty() ? std::nullopt : std::optional(parse_target(study.target));
    const std::string cost = ranking_cost(study);
    Json json = {
        {"cost", cost}, {"rendered", study.rendered}, {"reused", study.reused}, {"warnings", study.warnings}};
    std::map<std::string, double> least;
    for (const StudyRow& row : study.rows) {
        const Json made = row_json(study, row);
        json["rows"].push_back(made);
        if (!target) continue;
        if (least.try_emplace(row.scene, kInfinity).second) json["cheapest"][row.scene] = nullptr;
        if (!row.has_costs || !(made[target->column].get<double>() <= target->limit) ||
            made[cost].get<double>() >= least[row.scene])
            continue;
        least[row.scene] = made[cost];
        json["cheapest"][row.scene] = row.variant;
    }
    return json;
}

std::string summary_of(const Json& results) {
    const auto table = short_table(results, [](const std::string& text) { return text; });
    std::vector<std::string> lines(table.size());
    for (size_t c = 0; c < table[0].size(); ++c) {
        size_t width = 0;
        for (const auto& row : table) width = max(width, row[c].size());
        for (size_t r = 0; r < table.size(); ++r)
            lines[r] += fmt::format("{:<{}}", table[r][c], c + 1 < table[0].size() ? width + 2 : 0);
    }
    const Json cheapest = results.value("cheapest", Json::object());
    for (const auto& [scene, variant] : cheapest.items()) {
        lines.push_back(variant.is_null()
                            ? scene + ": no variant meets the target"
                            : fmt::format("{}: the cheapest variant that meets the target is {}", scene,
                                          cell_text(variant)));
    }
    return join(lines, "\n");
}

void write_tables(const Json& results, StudyFolder& folder) {
    write_file(folder.claim("results.json"), json_text(results));
    write_file(folder.claim("results.csv"), csv_of(results["rows"]));
    write_file(folder.claim("results.tex"), latex_of(results));
}

}  // namespace tehon
