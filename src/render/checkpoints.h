#pragma once

#include "base/stopwatch.h"
#include "render/saved_work.h"

namespace tehon {
struct CheckpointOptions {
    /// Whether a checkpoint that cannot be used is an error. Otherwise it is passed over with a warning.
    bool must_resume = false;
    std::optional<double> interval_seconds;
    /// Told at once, since a render may go on for hours.
    std::function<void(const std::string&)> warn;
};

/// Keeps one output's work safe in OUTPUT.checkpoint: on a timer, and when a signal comes. While it exists,
/// no other process can work on that output.
class Checkpoints final : public Ledger {
public:
    /// An unfinished checkpoint with this label is taken up, unless it has gone past `highest_level`.
    Checkpoints(const Path& output, WorkLabel label, uint32_t highest_level, CheckpointOptions options);

    void restore(Task& task) override;
    bool wants_pause() const override;
    void pause() override;

    bool is_resumed() const { return is_resumed_; }
    /// Whether the work was long enough for a checkpoint, or the user asked for them.
    bool is_in_use() const {
        return is_ours_ || is_resumed_ || options_.must_resume || options_.interval_seconds;
    }
    /// Saves the finished work, so that samples can be added later.
    void keep();
    /// Once the output is written.
    void clean_up() const;

    /// Writes a picture of the work so far to the file that it is given. May be empty.
    std::function<void(const Path&)> write_preview;
    Path preview;

private:
    Path older_file() const { return Path(file_) += ".old"; }
    void take_up(const Path& file, const Path& output, uint32_t highest_level);
    void save();

    SideFile lock_;
    Path file_;
    WorkLabel label_;
    CheckpointOptions options_;
    std::optional<SavedWork> saved_;
    bool is_ours_ = false, is_resumed_ = false, is_kept_ = false;
    Stopwatch since_saved_;
    double interval_seconds_;
};
}  // namespace tehon
