// Renders many pictures: a suite's cases, or a scene's frames.
#pragma once

#include "workflow/jobs/render_job.h"
#include "workflow/regression/suite.h"

namespace tehon {
inline constexpr const char* kPlatformKey = "tehon_platform";

enum class ItemKind { kCase, kFrame };
template <>
inline constexpr auto kNames<ItemKind> = std::array{"case", "frame"};

struct BatchItem {
    std::string name;  ///< The case's, or the frame's number.
    Path output;
    SceneRequest scene;  ///< Without the batch's flags.
    std::map<std::string, std::string> metadata;
};

struct Batch {
    ItemKind kind = ItemKind::kCase;
    std::vector<BatchItem> items;
    Path source;  ///< The suite or the scene.
    Path folder;  ///< All the outputs lie within it.
    /// Comes before the name of a shard's manifest.
    std::string prefix;
    std::vector<Node> flags;  ///< From the command line, for every item.

    /// For people: such as "case hero" or "frame 12".
    std::string label_of(const BatchItem& item) const { return name_of(kind) + " " + item.name; }
};

Batch batch_of_cases(const Suite& suite, const Path& file, const std::vector<Node>& flags,
                     const Path& folder);
Batch batch_of_frames(const SceneRequest& request, const std::vector<int>& frames, const Path& pattern);

struct BatchOptions {
    JobOptions job;  ///< A shard takes its share of the items; or of the tiles, if there is only one.
    /// Whether to render what is up to date, and to replace pictures that tehon did not make.
    bool force = false;
    bool keep_going = false;
};

struct BatchResult {
    enum class State { kRendered, kUpToDate, kFailed };

    std::string name;
    Path output;
    State state = State::kRendered;
    JobSeconds seconds;
    std::vector<std::string> warnings;
    std::optional<Error> error;
};

template <>
inline constexpr auto kNames<BatchResult::State> = std::array{"rendered", "up-to-date", "failed"};

struct BatchOutcome {
    ItemKind kind = ItemKind::kCase;
    std::vector<BatchResult> results;
};

/// Calls `finished` after each item, in their order but on any thread. One is skipped if its stamp shows that
/// rendering it would give the file that is there.
BatchOutcome run_batch(const Batch& batch, const BatchOptions& options,
                       const std::function<void(const BatchResult&)>& finished);

/// Gathers the shards' pictures, with their stamps, into a folder or under a pattern of frames.
BatchOutcome merge_batch(const Parts& parts, const Path& output);

Json to_json(const BatchOutcome& outcome);
}  // namespace tehon
