#include "load/inputs.h"

#include "image/image_file.h"
#include "image/statistics.h"

namespace tehon {
namespace {

namespace fs = std::filesystem;

void add_once(std::vector<std::string>& list, const std::string& item) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::optional<Path> follow(Path at, const Path& steps, const FileReference& reference) {
    std::error_code error;
    for (const Path& step : steps) {
        if (fs::exists(at / step, error)) {
            at /= step;
            continue;
        }
        std::vector<Path> matches;
        for (const auto& entry : fs::directory_iterator(at.empty() ? "." : at, error)) {
            if (lowercase(entry.path().filename().string()) == lowercase(step.string()))
                matches.push_back(entry.path().filename());
        }
        if (matches.size() > 1)
            fail("{}: \"{}\" could mean {} or {}", reference.place, reference.name, matches[0].string(),
                 matches[1].string());
        if (matches.empty()) return {};
        at /= matches[0];
    }
    return at;
}

}  // namespace

void LoadLog::include(const LoadLog& other) {
    files.insert(other.files.begin(), other.files.end());
    for (const std::string& name : other.missing) add_once(missing, name);
    for (const std::string& warning : other.warnings) add_once(warnings, warning);
}

std::optional<Path> Inputs::look_for(const FileReference& reference) {
    std::error_code error;
    if (fs::exists(reference.folder / reference.name, error)) return reference.folder / reference.name;
    std::string name = reference.name;
    std::ranges::replace(name, '\\', '/');
    // A path on the artist's own drive can only mean the file of that name that came along with this one.
    const bool has_drive = name.size() > 2 && name[1] == ':';
    return follow(reference.folder, has_drive ? Path(name).filename() : Path(name).lexically_normal(),
                  reference);
}

std::optional<Path> Inputs::find(const FileReference& reference) {
    std::optional<Path> path = look_for(reference);
    if (path) return path;
    if (!lists_missing_) {
        fail("{}: cannot find \"{}\" from the folder {}", reference.place, reference.name,
             reference.folder.empty() ? "." : reference.folder.string());
    }
    add_once(log.missing, reference.name);
    return {};
}

std::string Inputs::bytes(const Path& path) {
    std::string content = read_bytes(path);
    log.files[path.string()] = hash_bytes(content);
    return content;
}

std::string Inputs::text(const Path& path) { return as_text(bytes(path), path); }

Image Inputs::image(const Path& path) { return decode_image(bytes(path), path.string()); }

std::shared_ptr<const Texture> make_texture(const Image& image, Texture::Content content,
                                            const std::string& name) {
    return with_context(name, [&] {
        if (const NonFinite bad = image.integer_bits == 0 ? find_non_finite(image) : NonFinite{};
            bad.count > 0) {
            fail("{} pixels are NaN or infinite, the first at {}, {}", bad.count, bad.first[0].x,
                 bad.first[0].y);
        }
        return std::make_shared<const Texture>(image, content);
    });
}

std::shared_ptr<const Texture> Inputs::texture(const FileReference& reference, Texture::Content content) {
    const std::optional<Path> path = find(reference);
    if (!path) return nullptr;
    content = as_read(content);
    return cached<Texture>(fmt::format("texture {} {}", int(content), path->string()), [&] {
        return with_context(reference.place,
                            [&] { return make_texture(image(*path), content, path->string()); });
    });
}

Texture::Content Inputs::as_read(Texture::Content content) const {
    using enum Texture::Content;
    return decodes_srgb              ? content
           : content == kColor       ? kData
           : content == kOpaqueColor ? kOpaqueData
                                     : content;
}

void Inputs::warn(const std::string& message) { add_once(log.warnings, message); }

std::shared_ptr<const void> Inputs::cached_asset(const std::string& key,
                                                 const std::function<std::shared_ptr<const void>()>& make) {
    using Logged = std::pair<std::shared_ptr<const void>, LoadLog>;
    const auto entry = cache.get<Logged>(CacheKey(key), [&] {
        LoadLog outer = std::exchange(log, {});
        std::shared_ptr<const void> asset = make();
        return std::make_shared<Logged>(std::move(asset), std::exchange(log, std::move(outer)));
    });
    log.include(entry->second);
    return entry->first;
}

}  // namespace tehon
