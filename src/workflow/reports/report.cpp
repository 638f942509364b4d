#include "workflow/reports/report.h"

#include "base/embedded.h"
#include "base/text.h"
#include "image/image_file.h"
#include "tehon/tehon.h"
#include "workflow/escape.h"

namespace tehon {
namespace {

constexpr std::string_view kFilters = R"(<div id="filters" hidden>
<input id="search" type="search" placeholder="Search names and reasons" aria-label="Search" autocomplete="off">
<label><input id="failures-only" type="checkbox"> Failures only</label> <button id="show-help">Keys</button></div>)";

constexpr std::string_view kHelp = R"(<dialog id="help"><table>
<tr><th>J K<td>The next case, and the one before
<tr><th>O<td>The overview
<tr><th>/<td>Search; Enter opens the first match
<tr><th>F<td>Failures only
<tr><th>1 to 8<td>The views
<tr><th>C<td>The next channel
<tr><th>[ ]<td>Exposure, or an error map's gain
<tr><th>+ - 0<td>Zoom in, zoom out, fit; or Ctrl and the wheel
<tr><th>W<td>Pin the worst pixel
<tr><th>Arrows<td>Move the pinned pixel
<tr><th>Esc<td>Unpin; then the overview
<tr><th>?<td>These keys
</table></dialog>)";

constexpr std::string_view kNoScripts =
    "<noscript><p>Scripts are off, so the pictures are stills. If your CI server hides even those, make the "
    "report with --report-folder.</p></noscript>";

struct Group {
    const char *style, *title, *note;
    bool (*holds)(const Verdict&);
};

constexpr std::array kGroups = {
    Group{"failed", "Failed", "golden, capture, failed pixels", [](const Verdict& v) { return !v.passed; }},
    Group{"accepted", "Accepted", "unlike their goldens, but like a picture that was approved",
          [](const Verdict& v) { return v.is_accepted(); }},
    Group{"passed", "Passed", "", [](const Verdict& v) { return v.passed && !v.is_accepted(); }}};

std::string html_image(const Attachment& picture, const std::string& caption) {
    const std::string source =
        !picture.url.empty()
            ? picture.url
            : fmt::format("data:image/{};base64,{}", picture.extension == ".png" ? "png" : "jpeg",
                          base64(picture.bytes));
    return fmt::format(R"(<img loading="lazy" alt="{0}" title="{0}" src="{1}">)", markup_text(caption),
                       source);
}

std::string html_exhibit(const Exhibit& exhibit) {
    std::string stills;
    for (const Still& still : exhibit.stills) {
        stills += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>",
                              html_image(still.picture, still.caption), markup_text(still.caption));
    }
    if (exhibit.values.size == 0) return fmt::format(R"(<div class="stills">{}</div>)", stills);
    return fmt::format(
        R"(<div class="viewer" data-settings="{}"><div class="stills">{}</div><script class="values" type="text/plain" data-file="{}">{}</script></div>)",
        markup_text(exhibit.settings.dump()), stills, exhibit.values.url, base64(exhibit.values.bytes));
}

std::string html_commands(const Commands& commands) {
    std::string list;
    const auto add = [&](const char* purpose, const char* when, const std::string& command) {
        if (!command.empty())
            list += fmt::format("<dt>{} <small>{}</small></dt><dd><code>{}</code></dd>", purpose, when,
                                markup_text(command));
    };
    add("Where to run them", "or that folder of your own copy",
        commands.folder.empty() ? "" : "cd " + shell_word(commands.folder));
    add("Repeat", "this case alone", commands.check);
    add(commands.check.empty() ? "Repeat" : "Compare", "the golden and the capture", commands.compare);
    add("Renew the golden", "if the scene has changed", commands.renew);
    add("Accept the capture", "if it is right as it is", commands.accept);
    return list.empty() ? ""
                        : fmt::format(R"(<div class="commands"><h3>Commands</h3><dl>{}</dl></div>)", list);
}

/// It is the same in every report of the case, so that a link outlasts a run.
std::string anchor_of(const Verdict& verdict) {
    std::string anchor = "case-" + url_step(verdict.name);
    std::ranges::replace(anchor, '%', '~');
    return anchor;
}

std::string reason_of(const Verdict& verdict) {
    if (!verdict.passed || verdict.is_accepted()) return verdict.summary;
    return fmt::format("FLIP {:.3g}", verdict.details->at("metrics").at("flip").get<double>());
}

std::string html_row(const Verdict& verdict, const Exhibit& exhibit) {
    std::string thumbnails;
    for (const Still& still : exhibit.stills) thumbnails += html_image(still.thumbnail, still.caption);
    return fmt::format(
        R"(<li><a href="#{}"><span class="thumbnails">{}</span> <span class="about"><b>{}</b> <span class="note">{}</span></span></a></li>)"
        "\n",
        anchor_of(verdict), thumbnails, markup_text(verdict.name), markup_text(reason_of(verdict)));
}

std::string html_case(const Verdict& verdict, const Exhibit& exhibit, const Group& group) {
    return fmt::format(
        R"(<section class="case {}" id="{}"><div class="screen"><div class="heading"><span class="badge">{}</span> <h2>{}</h2>)"
        R"(<a class="back" href="#">Overview</a></div><p class="reason">{}</p>{}</div>{}{}</section>)"
        "\n",
        group.style, anchor_of(verdict), group.title, markup_text(verdict.name),
        markup_text(reason_of(verdict)), html_exhibit(exhibit), html_commands(verdict.commands),
        verdict.details ? fmt::format("<h3>Figures</h3><pre>{}</pre>", markup_text(verdict.text)) : "");
}

/// `bar` and `body` are HTML. The style sheet is in the page, unless it has been made a file.
std::string html_document(const std::string& title, const std::string& bar, const std::string& body,
                          const std::string& style_url = "") {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><link rel="icon" href="data:,">{1}</head>
<body data-legend="{2}"><header><h1><a href="#">{0}</a></h1>{3}</header>
{4}<footer>Made by tehon {5}.</footer>
<script>{6}</script><script>{7}</script><script>{8}</script></body></html>
)",
                       markup_text(title),
                       style_url.empty()
                           ? fmt::format("<style>{}</style>", embedded("workflow/reports/report.css"))
                           : fmt::format(R"(<link rel="stylesheet" href="{}">)", style_url),
                       markup_text(viewer_legend().dump()), bar, body, version(),
                       embedded("workflow/reports/report_values.js"),
                       embedded("workflow/reports/report_viewer.js"), embedded("workflow/reports/report.js"));
}

/// `exhibit_for` gives what to show of a verdict.
std::string html_report(const std::string& title, std::span<const Verdict> verdicts,
                        const std::string& style_url,
                        const std::function<const Exhibit&(const Verdict&)>& exhibit_for) {
    std::string counts, overview, cases;
    for (const Group& group : kGroups) {
        const auto count = std::ranges::count_if(verdicts, group.holds);
        if (count == 0) continue;
        counts += fmt::format(R"(<span class="badge {0}">{1} {0}</span> )", group.style, count);
        overview += fmt::format("<section class=\"{}\"><h2>{} <small>{}</small></h2><ul>\n", group.style,
                                group.title, group.note);
        for (const Verdict& verdict : verdicts) {
            if (!group.holds(verdict)) continue;
            overview += html_row(verdict, exhibit_for(verdict));
            cases += html_case(verdict, exhibit_for(verdict), group);
        }
        overview += "</ul></section>";
    }
    // Scripts will show one case at a time, so a browser need not lay them all out as they arrive.
    return html_document(
        title, counts + std::string(kFilters),
        fmt::format(
            R"(<script>document.documentElement.className = "scripted";</script>{})"
            R"(<nav id="overview">{}<p id="no-match" hidden>No case matches.</p></nav><main>{}</main>{})",
            kNoScripts, overview, cases, kHelp),
        style_url);
}

}  // namespace

std::vector<std::string> write_html_report(const std::string& title, std::span<const Verdict> verdicts,
                                           const ReportOptions& options) {
    const Exhibit nothing;
    const auto without_exhibits = [&](const Verdict&) -> const Exhibit& { return nothing; };
    const auto with_exhibits = [&](const Verdict& v) -> const Exhibit& {
        return v.exhibit ? *v.exhibit : nothing;
    };
    std::vector<Exhibit*> exhibits;
    size_t text_bytes = html_report(title, verdicts, "", without_exhibits).size();
    for (const Verdict& verdict : verdicts) {
        if (!verdict.exhibit) continue;
        constexpr size_t kMarkupRoundAStill = 1000;
        text_bytes += exhibits.emplace_back(verdict.exhibit.get())->stills.size() * kMarkupRoundAStill;
    }

    const ReportFolder folder(options.page);
    Attachment style{".css", std::string(embedded("workflow/reports/report.css"))};
    if (options.uses_folder) folder.take(style);
    make_room(exhibits, options.uses_folder ? 0 : options.most_bytes - min(options.most_bytes, text_bytes),
              folder);
    write_file(options.page, html_report(title, verdicts, style.url, with_exhibits));

    std::set<std::string> urls = {style.url};
    for (Exhibit* exhibit : exhibits) {
        urls.insert(exhibit->values.url);
        for (const Attachment* picture : exhibit->pictures()) urls.insert(picture->url);
    }
    urls.erase("");
    folder.keep_only(urls);
    if (options.uses_folder || urls.empty()) return {};
    return {fmt::format("{} is too large for one file; keep the folder {} beside it", options.page.string(),
                        folder.path().string())};
}

std::string html_viewer(const Comparison& comparison) {
    constexpr size_t kMostViewerBytes = size_t{4} << 20;
    Exhibit exhibit = exhibit_of(comparison, {.golden = "Truth", .capture = "Variant"});
    const std::array just_this = {&exhibit};
    for (size_t room = kMostViewerBytes; !round_to_fit(just_this, room);) room *= 4;
    return html_exhibit(exhibit);
}

std::string data_uri(const Image& shown) {
    return "data:image/png;base64," + base64(encode_image(shown, "report.png"));
}

std::string html_page(const std::string& title, const std::string& note, const std::string& body) {
    return html_document(title, fmt::format(R"( <span class="note">{}</span>)", markup_text(note)),
                         fmt::format(R"(<main class="study">{}</main>)", body));
}

}  // namespace tehon
