#pragma once

#include <map>
#include <set>
#include <vector>

#include "workflow/regression/suite.h"

namespace tehon {

/// Of the folder beside a golden that holds the captures accepted for it.
inline constexpr const char* kAcceptedExtension = ".accepted";

/// A name as Playwright spells it in a file's: each run of punctuation becomes one hyphen.
std::string playwright_name(std::string_view name);

struct FoundPicture {
    Path path;           ///< Relative to the root.
    std::string suffix;  ///< Playwright's project and system: "chromium-linux", for a-chromium-linux.png.

    /// Whether a folder that it lies in, or its suffix, names the platform.
    bool belongs_to(const std::string& platform) const;
};

/// The pictures in a folder and below it, found by case. That covers Unity's layout,
/// ReferenceImages/ColorSpace/Platform/Api/None/name.png, and Playwright's names, as well as our own.
class PictureFolder {
public:
    /// `apart` is a folder that may lie inside this one without being part of it. `whole_suite` is
    /// unfiltered, since a-b-linux.png belongs to the case a only if there is no case a-b.
    PictureFolder(const Path& root, const Path& apart, const Suite& whole_suite);

    const Path& root() const { return root_; }
    std::vector<Path> all_pictures() const;

    /// Those of the case's platform.
    std::vector<FoundPicture> own_pictures(const Case& item) const;
    /// Those of no platform that the suite has.
    std::vector<FoundPicture> general_pictures(const Case& item) const;
    /// Whether any platform of the suite has a folder or a picture here.
    bool is_sorted_by_platform() const { return is_sorted_by_platform_; }

private:
    void add(const Path& picture, const std::map<std::string, std::string>& cases_by_spelling);
    bool has_platform(const FoundPicture& picture) const;
    std::vector<FoundPicture> pictures_of(const Case& item) const;

    Path root_;
    std::vector<std::string> platforms_;
    std::map<std::string, std::vector<FoundPicture>> by_case_;
    bool is_sorted_by_platform_ = false;
};

}  // namespace tehon
