// Decides what goes in a report's page and what in a folder beside it: report_files, for report.html.
#pragma once

#include <set>

#include "base/files.h"
#include "workflow/reports/report_exhibit.h"

namespace tehon {

/// A check's page stays under this, which opens at once and can be sent by mail.
inline constexpr size_t kMostCheckPageBytes = 20'000'000;
/// Browsers struggle with a larger page.
inline constexpr size_t kMostPageBytes = size_t{96} << 20;
/// Exact values past this could not be rounded into a page, so they need not wait in memory.
inline constexpr size_t kMostHeldBytes = size_t{256} << 20;

class ReportFolder {
public:
    explicit ReportFolder(const Path& page);

    const Path& path() const { return path_; }

    /// Writes it under a name that comes from its bytes, and lets them go.
    void take(Attachment& attachment) const;
    /// Removes the files that an earlier report of this name left, and the folder if that empties it.
    void keep_only(const std::set<std::string>& urls) const;

private:
    std::string url_of(const Path& file) const;

    Path path_;
};

/// Rounds values as little as it takes, the largest first, until all fit in `room` bytes of a page. If even
/// the coarsest would not, it changes nothing and returns false.
bool round_to_fit(std::span<Exhibit* const> exhibits, size_t room);

/// Leaves at most `room` bytes for the page. The pictures have the first claim on it.
void make_room(std::span<Exhibit* const> exhibits, size_t room, const ReportFolder& folder);

}  // namespace tehon
