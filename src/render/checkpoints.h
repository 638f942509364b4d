#pragma once

#include "base/stopwatch.h"
#include "render/preview.h"
#include "render/saved_work.h"

namespace tehon {
using Warn = std::function<void(const std::string&)>;

struct CheckpointOptions {
    /// Whether a checkpoint that cannot be used is an error. Otherwise it is passed over with a warning.
    bool must_resume = false;
    std::optional<double> interval_seconds;
    /// Told at once, since a render may go on for hours.
    Warn warn;
};

/// Keeps one output's work safe in OUTPUT.checkpoint: on a timer, and when a signal comes. Another run's
/// checkpoint of that name becomes OUTPUT.checkpoint.old, .old2 and so on. While this exists, no other
/// process can work on the output.
class Checkpoints final : public TaskStore {
public:
    /// Takes up the checkpoint with this label that has got furthest, but not past `highest_level`.
    Checkpoints(const Path& output, WorkLabel label, uint32_t highest_level, CheckpointOptions options);

    void restore(Task& task) override;
    bool wants_pause() const override;
    void pause() override;

    bool is_resumed() const { return taken_.has_value(); }
    /// Whether what it took up had been kept, for samples to be added.
    bool resumes_kept_work() const { return resumes_kept_work_; }
    /// Whether the work was long enough for a checkpoint, or the user asked for them.
    bool is_in_use() const {
        return is_ours_ || is_resumed() || options_.must_resume || options_.interval_seconds;
    }
    /// Saves the finished work, so that samples can be added later.
    void keep();
    /// Once the output is written.
    void clean_up() const;

    std::optional<Preview> preview;
    /// Writes a picture of the work so far to the file that it is given. May be empty.
    std::function<void(const Path&)> write_preview;

private:
    Path older_file(int number) const;
    std::vector<Path> files_on_disk() const;
    /// Says why not, if the file cannot be used.
    std::optional<std::string> consider(const Path& file, const Path& output, uint32_t highest_level);
    void save();
    void update_preview() const;

    SideFile lock_;
    Path file_;
    WorkLabel label_;
    CheckpointOptions options_;
    std::optional<SavedWork> saved_;
    std::optional<Path> taken_, set_aside_;
    bool is_ours_ = false, is_kept_ = false, resumes_kept_work_ = false;
    Stopwatch since_saved_;
    double interval_seconds_;
};
}  // namespace tehon
