// One self-contained page of comparisons.
#pragma once

#include "workflow/compare_job.h"

namespace tehon {

/// Browsers struggle with a larger page.
inline constexpr size_t kMostPageBytes = size_t{96} << 20;

/// The wipe, the error map and the pixel's values. `names` are the two pictures', with a comma between.
std::string html_viewer(const Comparison& comparison, std::string_view names = "golden,capture");
/// An 8-bit picture, to go in a page or a figure.
std::string data_uri(const Image& shown);
/// `body` is HTML, and the rest plain text.
std::string html_page(const std::string& title, const std::string& note, const std::string& body);

/// What is kept of a comparison once its pictures are let go.
struct Verdict {
    std::string name;
    bool passed = false;
    std::string summary;  ///< One line, if it failed.
    std::string text;
    std::string command;
    std::shared_ptr<const Json> details;  ///< Null if the pictures could not be compared.
    double seconds = 0;
    bool is_calibrated = false;
    std::string viewer;  ///< HTML. Empty unless the pictures are to be shown, and the page has room.
};

Verdict verdict_of(const std::string& name, const Comparison& comparison, const std::string& command);

/// Failures first.
std::string html_report(const std::string& title, std::span<const Verdict> verdicts);

}  // namespace tehon
