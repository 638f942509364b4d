// The page of a comparison or a check. It needs no network, and reads without its scripts.
#pragma once

#include "workflow/regression/verdict.h"
#include "workflow/reports/report_folder.h"

namespace tehon {

struct ReportOptions {
    Path page;
    /// Whether all but the text and the scripts goes in the folder, even where the page has room.
    bool uses_folder = false;
    size_t most_bytes = kMostCheckPageBytes;
};

/// Failures first, then accepted captures, then passes. Returns a warning if the page needs its folder though
/// none was asked for. The verdicts' exhibits are used up.
std::vector<std::string> write_html_report(const std::string& title, std::span<const Verdict> verdicts,
                                           const ReportOptions& options);

// For a study's page.

/// The wipe, the error maps and the pixels' values, of a variant against its truth.
std::string html_viewer(const Comparison& comparison);
/// An 8-bit picture, to go in a figure.
std::string data_uri(const Image& shown);
/// `body` is HTML, and the rest plain text.
std::string html_page(const std::string& title, const std::string& note, const std::string& body);

}  // namespace tehon
