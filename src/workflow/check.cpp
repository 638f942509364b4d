#include "workflow/check.h"

#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "compare/calibration.h"
#include "workflow/batch.h"
#include "workflow/escape.h"
#include "workflow/manifest.h"
#include "workflow/picture_folder.h"

namespace tehon {
namespace {

/// Of several goldens, the one in the same place as the capture; of those, the one in the case's format.
Path golden_for(const Case& item, const PictureFolder& goldens, const Path& capture) {
    std::vector<Path> found = goldens.find(item);
    if (found.empty())
        fail("there is no golden named {} in {}; run tehon batch", item.name, goldens.root().string());
    const auto prefer = [&](const auto& is_better) {
        if (std::ranges::any_of(found, is_better)) std::erase_if(found, std::not_fn(is_better));
    };
    prefer([&](const Path& path) { return path.parent_path() == capture.parent_path(); });
    prefer([&](const Path& path) { return extension_of(path) == "." + item.format; });
    if (found.size() > 1)
        fail("the golden could be {} or {}, in {}", found[0].string(), found[1].string(),
             goldens.root().string());
    return goldens.root() / found[0];
}

void check_platform(const Case& item, const Comparison& comparison, const Path& golden) {
    const auto& metadata = comparison.pair.golden.metadata;
    if (item.platform_changes_scene && metadata.contains(kPlatformKey) &&
        metadata.at(kPlatformKey) != item.platform) {
        fail("{} was not rendered with this platform's settings; run tehon batch --platform {}",
             golden.string(), item.platform);
    }
}

Node tolerance_of(const Case& item, const CheckOptions& options) {
    Node tolerance = item.tolerance;
    for (const Node& overrides : options.tolerance_overrides) merge_into(tolerance, overrides);
    return tolerance;
}

std::optional<Manifest> manifest_for(const Suite& suite, const CheckOptions& options) {
    if (!options.part) return {};
    std::string inputs;
    for (const Case& item : suite.cases)
        inputs += fmt::format("case {} within {}\n", item.label(), tolerance_of(item, options).to_text());
    return Manifest(*options.part, JobKind::kCheck, options.shard.value_or(Shard{}), inputs,
                    suite.cases.size());
}

Json record_of(const Verdict& v) {
    return {{"name", v.name},       {"passed", v.passed},   {"summary", v.summary},
            {"text", v.text},       {"command", v.command}, {"details", v.details ? *v.details : Json()},
            {"seconds", v.seconds}, {"viewer", v.viewer}};
}

Verdict verdict_in(const Json& r) {
    const Json& details = r.at("details");
    return {r.at("name"),    r.at("passed") && details.is_object(),
            r.at("summary"), r.at("text"),
            r.at("command"), details.is_object() ? std::make_shared<Json>(details) : nullptr,
            r.at("seconds"), false,
            r.at("viewer")};
}

}  // namespace

CheckOutcome run_check(const Suite& suite, const Path& file, const CheckOptions& options,
                       const std::function<void(const Verdict&)>& finished) {
    const PictureFolder goldens(options.golden, options.captures, suite.platforms),
        captures(options.captures, options.golden, suite.platforms);
    CheckOutcome outcome{file.stem().string()};
    std::optional<Manifest> manifest = manifest_for(suite, options);
    std::map<std::string, Calibration> calibrations;
    size_t page_bytes = 0;
    for (size_t index = 0; index < suite.cases.size(); ++index) {
        if (options.shard && !options.shard->owns(index)) continue;
        const Case& item = suite.cases[index];
        const Node tolerance = tolerance_of(item, options);
        const CompareRequest request = read_compare_request(tolerance);
        std::vector<Path> found = captures.find(item);
        if (found.empty()) found.emplace_back();
        for (const Path& capture : found) {
            const Stopwatch clock;
            const std::string name =
                found.size() > 1 ? fmt::format("{} [{}]", item.label(), capture.string()) : item.label();
            std::optional<Comparison> comparison;
            Verdict verdict{name};
            try {
                if (capture.empty())
                    fail("there is no capture named {} in {}", item.name, options.captures.string());
                const Path golden = golden_for(item, goldens, capture);
                verdict.command = compare_command(golden, options.captures / capture, tolerance);
                Comparison made = compare_files(golden, options.captures / capture, request);
                check_platform(item, made, golden);
                comparison = std::move(made);
                verdict = verdict_of(name, *comparison, verdict.command);
            } catch (const Error& error) {
                verdict.summary = verdict.text = error.what();
            }
            // No limit lets a NaN through, so such a capture stays a failure.
            if (options.calibrates && comparison && comparison->tally.non_finite == 0) {
                calibrations.try_emplace(item.tolerance_key, request.options.tolerance)
                    .first->second.include(*comparison);
                verdict.is_calibrated = true;
            }
            verdict.seconds = clock.seconds();
            if (options.shows_failures && comparison && !verdict.passed && page_bytes < kMostPageBytes)
                page_bytes += (verdict.viewer = html_viewer(*comparison)).size();
            if (manifest)
                manifest->add_record(index, {{"suite", outcome.suite_name}, {"verdict", record_of(verdict)}});
            finished(outcome.verdicts.emplace_back(std::move(verdict)));
        }
    }
    for (const auto& [key, calibration] : calibrations) {
        if (!calibration.proposal().empty())
            outcome.proposals.push_back(fmt::format("{} = {{ {} }}", key, calibration.proposal()));
    }
    if (manifest) manifest->write();
    return outcome;
}

CheckOutcome merge_check(const Parts& parts) {
    CheckOutcome outcome;
    for (const JoinedManifests joined(parts); const auto& [index, records] : joined.records) {
        outcome.suite_name = records[0].at("suite");
        for (const Json& record : records) outcome.verdicts.push_back(verdict_in(record.at("verdict")));
    }
    return outcome;
}

Json to_json(const CheckOutcome& outcome) {
    Json json = {{"passed", outcome.failures() == 0},
                 {"total", outcome.verdicts.size()},
                 {"failed", outcome.failures()}};
    for (const Verdict& verdict : outcome.verdicts) {
        Json& item = json["cases"].emplace_back(Json{{"name", verdict.name}, {"passed", verdict.passed}});
        item.update(verdict.details ? *verdict.details : Json{{"error", verdict.summary}});
        if (!verdict.command.empty()) item["command"] = verdict.command;
    }
    if (std::ranges::any_of(outcome.verdicts, &Verdict::is_calibrated)) json["proposals"] = outcome.proposals;
    return json;
}

std::string to_junit(const CheckOutcome& outcome) {
    const std::string& suite_name = outcome.suite_name;
    const std::string counts =
        fmt::format(R"(name="{}" tests="{}" failures="{}" errors="0")", markup_text(suite_name),
                    outcome.verdicts.size(), outcome.failures());
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0}>\n", counts);
    for (const Verdict& verdict : outcome.verdicts) {
        xml += fmt::format(R"(<testcase classname="{}" name="{}" time="{:.3f}">)", markup_text(suite_name),
                           markup_text(verdict.name), verdict.seconds);
        if (!verdict.passed)
            xml += fmt::format(R"(<failure message="{}">{}</failure>)", markup_text(verdict.summary),
                               markup_text(verdict.text + "\n" + verdict.command));
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace tehon
