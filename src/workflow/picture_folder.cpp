#include "workflow/picture_folder.h"

namespace tehon {

PictureFolder::PictureFolder(const Path& root, const Path& apart, std::vector<std::string> platforms)
    : root_(root), platforms_(std::move(platforms)) {
    namespace fs = std::filesystem;
    static const std::set<std::string> kExtensions = {".exr", ".png",  ".pfm", ".tif", ".tiff",
                                                      ".tga", ".bmp",  ".hdr", ".jpg", ".jpeg",
                                                      ".ppm", ".webp", ".dds"};
    std::error_code error;
    if (!fs::is_directory(root, error)) fail("{}: no such folder", root.string());
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied), end;
         entry != end; ++entry) {
        const Path& path = entry->path();
        if (entry->is_directory(error)) {
            if (path.filename().string().starts_with('.') || fs::equivalent(path, apart, error))
                entry.disable_recursion_pending();
        } else if (kExtensions.contains(extension_of(path))) {
            by_stem_[lowercase(path.stem().string())].push_back(path.lexically_relative(root));
        }
    }
    for (auto& [stem, paths] : by_stem_) std::ranges::sort(paths);
}

std::vector<Path> PictureFolder::find(const Case& item) const {
    const auto named = by_stem_.find(lowercase(item.name));
    if (named == by_stem_.end()) return {};
    std::vector<Path> own, general;
    for (const Path& path : named->second) {
        const auto lies_in = [&](const std::string& platform) {
            return std::ranges::any_of(path.parent_path(), [&](const Path& step) {
                return lowercase(step.string()) == lowercase(platform);
            });
        };
        if (!item.platform.empty() && lies_in(item.platform)) own.push_back(path);
        if (std::ranges::none_of(platforms_, lies_in)) general.push_back(path);
    }
    return own.empty() ? general : own;
}

}  // namespace tehon
