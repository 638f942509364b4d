// A job is items that can be done in any order, and an identity that says what they are made from. It is run
// whole, or in shards whose parts are merged. The items of a picture or a bake are a Task's; those of a
// batch, a check or a study are listed in a Manifest.
#pragma once

#include "load/scene_file/scene_loader.h"
#include "render/checkpoints.h"
#include "tehon/tehon.h"
#include "workflow/jobs/protected_files.h"
#include "workflow/json.h"

namespace tehon {
struct JobOptions {
    /// With one, the output is that shard's part, for `tehon merge`.
    std::optional<Shard> shard;
    CheckpointOptions checkpoints;
    ProgressCallback progress;
};

/// One run of a job, or of one of its shards, towards one file.
class Job {
public:
    /// Fails if the output cannot be written, or is one of the files that were read.
    Job(JobKind kind, Identity identity, Path output, JobOptions options, const LoadLog& read = {});

    const Identity& identity() const { return label_.identity; }
    const Path& output() const { return output_; }
    Shard shard() const { return label_.shard; }
    bool makes_part() const { return options_.shard.has_value(); }
    const ProgressCallback& progress() const { return options_.progress; }

    /// Claims the output, and takes up its checkpoint.
    Checkpoints& start(uint32_t highest_level, const Path& preview_extension);
    Checkpoints& checkpoints() { return *checkpoints_; }
    /// Whether the output is this very part already. Fails if it is a file that a part must not replace.
    bool has_part() const;
    /// `details` is an object, with all that the merge needs beside the tasks.
    void save_part(Json details, std::span<Task* const> tasks = {}) const;
    /// Once the output is written.
    void finish() const;

private:
    WorkLabel label_;
    Path output_;
    JobOptions options_;
    ProtectedFiles inputs_;
    std::vector<Path> read_;
    std::optional<Checkpoints> checkpoints_;
};

/// Of a job that renders or bakes this scene.
Identity identity_for(const LoadedScene& loaded, const SceneRequest& request, const JobOptions& options);

/// Nothing unless the file is saved work, and whole. `warn` is told if it is damaged.
std::optional<WorkLabel> label_of(const Path& file, const Warn& warn);

/// Shards' parts, in their order.
using Parts = std::vector<SavedWork>;
}  // namespace tehon
