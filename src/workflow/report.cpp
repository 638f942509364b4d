#include "workflow/report.h"

#include <nlohmann/json.hpp>

#include "base/embedded.h"
#include "compare/magma.h"
#include "image/image_file.h"
#include "tehon/tehon.h"
#include "workflow/escape.h"

namespace tehon {
namespace {

/// Float values are carried for a window this large round the worst pixel. Elsewhere the page reads the 8-bit
/// picture.
constexpr int kExactSide = 384;

std::string picture(const char* role, const Image& shown) {
    return fmt::format(R"(<img data-role="{0}" alt="{0}" src="{1}">)", role, data_uri(shown));
}

Image shown(const ImagePair& pair, const Image& image) {
    return pair.is_display ? image.extract(image.rect(), {0, 1, 2})
                           : display_image(image, pair.display, false);
}

}  // namespace

std::string data_uri(const Image& shown) {
    return "data:image/png;base64," + base64(encode_image(shown, "report.png"));
}

std::string html_viewer(const Comparison& c, std::string_view names) {
    const ImagePair& pair = c.pair;
    const Vec2i worst = c.tally.worst_pixel;
    const auto start = [](int center, int size) {
        return clamp(center - kExactSide / 2, 0, max(0, size - kExactSide));
    };
    const Rect exact =
        Rect{start(worst.x, pair.width()), start(worst.y, pair.height()), kExactSide, kExactSide}.within(
            pair.golden.rect());
    std::string floats;
    for (const Image* image : {&pair.golden, &pair.capture}) {
        for (int row = 0; row < 3 * exact.height && !pair.is_display; ++row) {
            floats.append(reinterpret_cast<const char*>(
                              image->row(row / exact.height, exact.y + row % exact.height) + exact.x),
                          size_t(exact.width) * sizeof(float));
        }
    }
    return fmt::format(
        R"(<div class="viewer" data-names="{}" data-worst="{},{}" data-origin="{},{}" data-window="{},{},{},{}" data-floats="{}">{}{}{}</div>)",
        names, worst.x, worst.y, pair.origin.x, pair.origin.y, exact.x, exact.y, exact.width, exact.height,
        base64(floats), picture("golden", shown(pair, pair.golden)),
        picture("capture", shown(pair, pair.capture)),
        picture("error", in_magma(c.metrics.flip_map.data(), pair.width(), pair.height())));
}

Verdict verdict_of(const std::string& name, const Comparison& comparison, const std::string& command) {
    return {name,
            comparison.passed(),
            failure_summary(comparison),
            to_text(comparison),
            command,
            std::make_shared<Json>(to_json(comparison))};
}

namespace {

std::string html_entry(const Verdict& verdict, bool has_room) {
    std::string body = has_room ? verdict.viewer : "";
    if (!verdict.passed && verdict.details && body.empty())
        body = "<p>The page is full. For the pictures, run the command below with --report.</p>";
    if (verdict.details) body += fmt::format("<pre>{}</pre>", markup_text(verdict.text));
    if (!verdict.command.empty())
        body += fmt::format(R"(<p class="label">To repeat it</p><pre class="command">{}</pre>)",
                            markup_text(verdict.command));
    const std::string note =
        verdict.passed ? fmt::format("FLIP {:.3g}", verdict.details->at("metrics").at("flip").get<double>())
                       : verdict.summary;
    return fmt::format(
        R"(<details class="{0}"{1}><summary><span class="badge">{0}</span><b>{2}</b><span class="note">{3}</span></summary>{4}</details>)"
        "\n",
        verdict.passed ? "pass" : "fail", !verdict.viewer.empty() || !verdict.passed ? " open" : "",
        markup_text(verdict.name), markup_text(note), body);
}

}  // namespace

std::string html_report(const std::string& title, std::span<const Verdict> verdicts) {
    std::string failures, passes;
    for (const Verdict& verdict : verdicts)
        (verdict.passed ? passes : failures) += html_entry(verdict, failures.size() < kMostPageBytes);
    const auto passed = size_t(std::ranges::count(verdicts, true, &Verdict::passed));
    return html_page(title, fmt::format("{} failed, {} passed.", verdicts.size() - passed, passed),
                     failures + passes);
}

std::string html_page(const std::string& title, const std::string& note, const std::string& body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><header><h1>{0}</h1><p>{2} Made by tehon {3}.</p></header>
{4}<script>{5}</script></body></html>
)",
                       markup_text(title), embedded("workflow/report.css"), markup_text(note), version(),
                       body, embedded("workflow/report.js"));
}

}  // namespace tehon
