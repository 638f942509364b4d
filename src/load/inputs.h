// The one way to the files that a scene is made from.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "base/cache.h"
#include "base/names.h"
#include "load/scene_file/document.h"
#include "load/texture_file.h"
#include "math/geometry.h"

namespace tehon {

/// A name for a file, as the user wrote it.
struct FileReference {
    std::string name;
    Path folder;
    std::string place;  ///< For messages.
};

/// What loading read, lacked and had to say.
struct LoadLog {
    std::map<std::string, uint64_t> files;  ///< Each with a hash of its bytes.
    std::vector<std::string> missing;
    std::vector<std::string> warnings;

    /// Each of these notes a thing once, however often it is told.
    void lack(const std::string& name);
    void warn(const std::string& message);
    void include(const LoadLog& other);

    std::set<std::string> lacked, said;
    std::set<std::string> assets;  ///< The keys of those whose own logs have been included.

    /// By folder and name, each lookup that did not find that very name, with what it found instead, if
    /// anything.
    std::map<std::pair<std::string, std::string>, std::string> misses;
    /// Whether a file was searched for by what it holds, so that any new file might be found in its place.
    bool has_searched = false;
};

class Inputs {
public:
    /// With `lists_missing`, a file that is not there is noted rather than an error.
    Inputs(Cache& kept, bool lists_missing) : cache(kept), lists_missing_(lists_missing) {}

    /// Finds a file as Windows would: \ is /, and letter case counts only to break a tie.
    static std::optional<Path> look_for(const FileReference& reference);
    /// The same, listing no folder twice. A miss is logged.
    std::optional<Path> locate(const FileReference& reference);
    /// Gives nothing only if missing files are being listed.
    std::optional<Path> find(const FileReference& reference);

    std::string bytes(const Path& path);
    std::string text(const Path& path);
    StoredPicture picture(const Path& path, Texture::Content content);
    /// Null only if missing files are being listed.
    std::shared_ptr<const Texture> texture(const FileReference& reference, Texture::Content content,
                                           TextureUse use = TextureUse::kMaterial);

    void warn(const std::string& message) { log.warn(message); }

    /// Makes the asset if the cache lacks it. Either way, what making it read and said is logged.
    template <class T>
    std::shared_ptr<const T> cached(const std::string& key,
                                    const std::function<std::shared_ptr<const T>()>& make) {
        return std::static_pointer_cast<const T>(cached_asset(key, make));
    }

    Cache& cache;
    LoadLog log;
    double compile_seconds = 0;

private:
    std::shared_ptr<const void> cached_asset(const std::string& key,
                                             const std::function<std::shared_ptr<const void>()>& make);

    /// The entries of each folder, by their names in lower case.
    using Listings = std::map<Path, std::multimap<std::string, Path>>;
    static std::optional<Path> look_for(const FileReference& reference, Listings& listings);

    bool lists_missing_;
    Listings listings_;
};

}  // namespace tehon
