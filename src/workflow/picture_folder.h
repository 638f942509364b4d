#pragma once

#include <map>
#include <vector>

#include "workflow/suite.h"

namespace tehon {

/// The pictures in a folder and below it, found by case. That covers Unity's layout,
/// ReferenceImages/ColorSpace/Platform/Api/None/name.png, as well as our own.
class PictureFolder {
public:
    /// `apart` is a folder that may lie inside this one without being part of it.
    PictureFolder(const Path& root, const Path& apart, std::vector<std::string> platforms);

    const Path& root() const { return root_; }

    /// Relative to the root: those in a folder named after the case's platform, or else those in no
    /// platform's.
    std::vector<Path> find(const Case& item) const;

private:
    Path root_;
    std::vector<std::string> platforms_;
    std::map<std::string, std::vector<Path>> by_stem_;
};

}  // namespace tehon
