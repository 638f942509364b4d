// One self-contained page of comparisons.
#pragma once

#include "workflow/compare_job.h"

namespace tehon {

/// Browsers struggle with a larger page.
inline constexpr size_t kMostPageBytes = size_t{96} << 20;

/// The wipe, the error map and the pixel's values.
std::string html_viewer(const Comparison& comparison);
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
};

Verdict verdict_of(const std::string& name, const Comparison& comparison, const std::string& command);

class HtmlReport {
public:
    explicit HtmlReport(std::string title) : title_(std::move(title)) {}

    /// The pictures are shown if `comparison` is given and the page has room for them.
    void add(const Verdict& verdict, const Comparison* comparison);
    std::string page() const;

private:
    std::string title_;
    std::string failures_, passes_;
    size_t failed_ = 0, passed_ = 0;
};

}  // namespace tehon
