#include "workflow/regression/picture_folder.h"

namespace tehon {

namespace {

/// A suffix may name several platforms. It is that of the longest, and the system that ran the test, which
/// Playwright puts last, counts only if there is no other. A folder's name counts above all.
size_t claim_on(const FoundPicture& picture, const std::string& platform) {
    if (FoundPicture{picture.path}.belongs_to(platform)) return std::numeric_limits<size_t>::max();
    if (!picture.belongs_to(platform)) return 0;
    return picture.suffix.substr(picture.suffix.rfind('-') + 1) == lowercase(platform) ? 1
                                                                                       : 1 + platform.size();
}

}  // namespace

std::string playwright_name(std::string_view name) {
    const auto is_kept = [](char c) { return c < 0 || c == '-' || std::isalnum(c) != 0; };
    std::string spelt;
    for (size_t i = 0; i < name.size(); ++i) {
        if (is_kept(name[i])) {
            spelt += name[i];
        } else if (i == 0 || is_kept(name[i - 1])) {
            spelt += '-';
        }
    }
    return spelt;
}

bool FoundPicture::belongs_to(const std::string& platform) const {
    const std::string name = lowercase(platform);
    return std::ranges::any_of(path.parent_path(),
                               [&](const Path& step) { return lowercase(step.string()) == name; }) ||
           ("-" + suffix + "-").find("-" + playwright_name(name) + "-") != std::string::npos;
}

PictureFolder::PictureFolder(const Path& root, const Path& apart, const Suite& whole_suite)
    : root_(root), platforms_(whole_suite.platforms) {
    namespace fs = std::filesystem;
    static const std::set<std::string> kExtensions = {".exr", ".png",  ".pfm", ".tif", ".tiff",
                                                      ".tga", ".bmp",  ".hdr", ".jpg", ".jpeg",
                                                      ".ppm", ".webp", ".dds"};
    std::map<std::string, std::string> cases_by_spelling;
    for (const Case& item : whole_suite.cases) {
        cases_by_spelling[lowercase(item.name)] = item.name;
        cases_by_spelling.try_emplace(playwright_name(lowercase(item.name)), item.name);
    }
    std::error_code error;
    if (!fs::is_directory(root, error)) fail("{}: no such folder", root.string());
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied), end;
         entry != end; ++entry) {
        const Path& path = entry->path();
        if (!entry->is_directory(error)) {
            if (kExtensions.contains(extension_of(path)))
                add(path.lexically_relative(root), cases_by_spelling);
        } else if (path.filename().string().starts_with('.') || path.extension() == kAcceptedExtension ||
                   fs::equivalent(path, apart, error)) {
            entry.disable_recursion_pending();
        } else {
            is_sorted_by_platform_ |= has_platform({path.filename() / ""});
        }
    }
    for (auto& [name, pictures] : by_case_) std::ranges::sort(pictures, {}, &FoundPicture::path);
}

void PictureFolder::add(const Path& picture, const std::map<std::string, std::string>& cases_by_spelling) {
    std::string stem = lowercase(picture.stem().string());
    // What Playwright took, where that differs from what it has stored.
    constexpr std::string_view kActual = "-actual";
    if (stem.ends_with(kActual) && !cases_by_spelling.contains(stem))
        stem.resize(stem.size() - kActual.size());
    const bool has_suffix = stem.ends_with("-linux") || stem.ends_with("-darwin") || stem.ends_with("-win32");
    for (size_t end = stem.size(); end > 0 && end != std::string::npos;
         end = has_suffix ? stem.rfind('-', end - 1) : 0) {
        const auto named = cases_by_spelling.find(stem.substr(0, end));
        if (named == cases_by_spelling.end()) continue;
        const FoundPicture found{picture, stem.substr(min(end + 1, stem.size()))};
        is_sorted_by_platform_ |= has_platform(found);
        by_case_[named->second].push_back(found);
        return;
    }
}

bool PictureFolder::has_platform(const FoundPicture& picture) const {
    return std::ranges::any_of(platforms_,
                               [&](const std::string& platform) { return picture.belongs_to(platform); });
}

std::vector<Path> PictureFolder::all_pictures() const {
    std::vector<Path> all;
    for (const auto& [name, pictures] : by_case_) {
        for (const FoundPicture& picture : pictures) all.push_back(root_ / picture.path);
    }
    return all;
}

std::vector<FoundPicture> PictureFolder::pictures_of(const Case& item) const {
    return by_case_.contains(item.name) ? by_case_.at(item.name) : std::vector<FoundPicture>();
}

std::vector<FoundPicture> PictureFolder::own_pictures(const Case& item) const {
    std::vector<FoundPicture> found = pictures_of(item);
    std::erase_if(found, [&](const FoundPicture& picture) {
        return item.platform.empty() || !picture.belongs_to(item.platform) ||
               std::ranges::any_of(platforms_, [&](const std::string& other) {
                   return claim_on(picture, other) > claim_on(picture, item.platform);
               });
    });
    return found;
}

std::vector<FoundPicture> PictureFolder::general_pictures(const Case& item) const {
    std::vector<FoundPicture> found = pictures_of(item);
    std::erase_if(found, [&](const FoundPicture& picture) { return has_platform(picture); });
    return found;
}

}  // namespace tehon
