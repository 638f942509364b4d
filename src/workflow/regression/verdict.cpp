#include "workflow/regression/verdict.h"

#include "workflow/escape.h"
#include "workflow/reports/report_exhibit.h"

namespace tehon {
namespace {

constexpr std::array kCommandFields = {
    std::pair{"folder", &Commands::folder}, std::pair{"command", &Commands::compare},
    std::pair{"check_command", &Commands::check}, std::pair{"renew_command", &Commands::renew},
    std::pair{"accept_command", &Commands::accept}};

/// The parts of release 0.1.0 hold HTML with three PNG files in it.
Exhibit exhibit_in_markup(std::string_view markup) {
    Exhibit exhibit;
    for (const char* caption : {"Golden", "Capture", "FLIP error"}) {
        constexpr std::string_view kStart = "base64,";
        if (markup.find(kStart) == std::string_view::npos) break;
        markup.remove_prefix(markup.find(kStart) + kStart.size());
        const Attachment picture{".png", from_base64(markup.substr(0, markup.find('"')))};
        exhibit.stills.push_back({caption, picture, picture});
    }
    return exhibit;
}

}  // namespace

Verdict verdict_of(const std::string& name, const Comparison& comparison) {
    return {name, comparison.passed(), comparison.passed() ? "" : failure_summary(comparison),
            to_text(comparison), std::make_shared<Json>(to_json(comparison))};
}

Json record_of(const Verdict& v) {
    Json record = {{"name", v.name},
                   {"passed", v.passed},
                   {"summary", v.summary},
                   {"text", v.text},
                   {"details", v.details ? *v.details : Json()},
                   {"accepted", v.accepted_picture},
                   {"out_of_date", v.golden_is_out_of_date},
                   {"seconds", v.seconds}};
    for (const auto& [key, field] : kCommandFields) record[key] = v.commands.*field;
    if (v.exhibit) record["exhibit"] = record_of(*v.exhibit);
    return record;
}

Verdict verdict_in(const Json& r) {
    const Json& details = r.at("details");
    Verdict verdict{.name = r.at("name"),
                    .passed = r.at("passed") && details.is_object(),
                    .summary = r.at("summary"),
                    .text = r.at("text"),
                    .details = details.is_object() ? std::make_shared<Json>(details) : nullptr,
                    .accepted_picture = r.value("accepted", ""),
                    .golden_is_out_of_date = r.value("out_of_date", false),
                    .seconds = r.at("seconds")};
    for (const auto& [key, field] : kCommandFields) verdict.commands.*field = r.value(key, "");
    verdict.exhibit = std::make_shared<Exhibit>(
        r.contains("exhibit") ? exhibit_in(r["exhibit"]) : exhibit_in_markup(r.value("viewer", "")));
    return verdict;
}

Json to_json(const Verdict& verdict) {
    Json json = {{"name", verdict.name}};
    if (verdict.details) json.update(*verdict.details);
    json["passed"] = verdict.passed;
    if (!verdict.details || verdict.golden_is_out_of_date) json["error"] = verdict.summary;
    if (verdict.golden_is_out_of_date) json["out_of_date"] = true;
    if (!verdict.accepted_picture.empty()) json["accepted"] = verdict.accepted_picture;
    for (const auto& [key, field] : kCommandFields) {
        if (field != &Commands::folder && !(verdict.commands.*field).empty())
            json[key] = verdict.commands.*field;
    }
    return json;
}

std::string to_junit(const std::string& suite_name, std::span<const Verdict> verdicts) {
    const std::string counts =
        fmt::format(R"(name="{}" tests="{}" failures="{}" errors="0")", markup_text(suite_name),
                    verdicts.size(), std::ranges::count(verdicts, false, &Verdict::passed));
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0}>\n", counts);
    for (const Verdict& verdict : verdicts) {
        xml += fmt::format(R"(<testcase classname="{}" name="{}" time="{:.3f}">)", markup_text(suite_name),
                           markup_text(verdict.name), verdict.seconds);
        if (!verdict.passed) {
            std::string text = verdict.text;
            for (const auto& [purpose, command] : {std::pair{"To repeat it", &verdict.commands.check},
                                                   {"To compare the two files", &verdict.commands.compare},
                                                   {"To renew the golden", &verdict.commands.renew},
                                                   {"To accept the capture", &verdict.commands.accept}}) {
                if (!command->empty()) text += fmt::format("\n{}: {}", purpose, *command);
            }
            xml += fmt::format(R"(<failure message="{}">{}</failure>)", markup_text(verdict.summary),
                               markup_text(text));
        }
        if (verdict.is_accepted())
            xml += fmt::format("<system-out>{}</system-out>", markup_text(verdict.summary));
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace tehon
