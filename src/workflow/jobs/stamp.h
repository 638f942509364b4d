// Remembers what each picture was made from, in a folder `.tehon` beside it.
#pragma once

#include "load/scene_file/given_settings.h"
#include "workflow/json.h"

namespace tehon {
/// It holds no absolute path, so the pictures and the scenes may each be moved.
struct Stamp {
    /// What one source of settings said.
    struct Given {
        std::vector<std::string> settings;
        uint64_t places = 0;  ///< See hash_of_places().
    };

    std::string build = build_name();
    uint64_t picture_hash = 0;
    Given scene;  ///< The scene's file, and the suite.
    Given flags;  ///< The command line.
    /// From the scene's folder. Its own file is not among them, since its comments do not count.
    std::map<std::string, uint64_t> files;
    /// Each lookup that missed: its folder, its name, and what it found instead. Also from the scene's
    /// folder.
    std::vector<std::array<std::string, 3>> misses;
    /// Whether there were lookups that cannot be listed so. Only loading the scene repeats those.
    bool has_searched = false;
};

Json to_json(const Stamp& stamp);
Stamp stamp_in(const Json& json);
void write_stamp(const Path& picture, const Stamp& stamp);
/// Nothing if it has none, or one from 0.1.0. Fails if it is damaged.
std::optional<Stamp> read_stamp(const Path& picture);
/// Of any age and in any state: whether a batch has ever written a picture of this name.
bool has_stamp(const Path& picture);
/// Its files, as seen from the current folder.
std::map<std::string, uint64_t> files_of(const Stamp& stamp, const SceneRequest& scene);

struct Freshness {
    enum class State {
        kCurrent,
        kOutOfDate,
        kUnstamped,   ///< It has no stamp, one from 0.1.0, or one of a picture that it has replaced.
        kUnverified,  ///< The scene or one of its files is not on this machine.
    };

    State state = State::kCurrent;
    /// Unless it is current: a clause such as "the file wood.png has changed".
    std::string reason;
    /// What the command line added when it was rendered, each as a value for -D.
    std::vector<std::string> flags;
};

/// Inputs are shared by many pictures, and this reads each once. For one thread at a time.
class Stamps {
public:
    /// Whether a golden still shows its case's scene, whatever build and flags rendered it.
    Freshness freshness_of(const Path& golden, const SceneRequest& scene);

    /// Whether rendering the picture again would give the very file that was stamped.
    bool is_up_to_date(const Stamp& stamp, const SceneRequest& scene, const std::vector<Node>& flags);
    /// All but the picture's hash.
    Stamp stamp_for(const SceneRequest& scene, const std::vector<Node>& flags, const LoadLog& log);

    SceneDocuments documents;

private:
    Stamp settings_of(const SceneRequest& scene, const std::vector<Node>& flags);
    Freshness compare(const Stamp& stamp, const SceneRequest& scene, const std::vector<Node>& flags,
                      bool flags_have_moved);
    std::optional<uint64_t> hash_of_input(const Path& file);

    std::map<Path, std::optional<uint64_t>> input_hashes_;
};
}  // namespace tehon
