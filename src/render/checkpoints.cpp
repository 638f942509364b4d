#include "render/checkpoints.h"

#include "load/identity.h"

namespace tehon {
namespace {

constexpr double kUsualIntervalSeconds = 60;
/// Slow checkpoints are spaced out, so that they take no more than this share of the time.
constexpr double kMostTimeShare = 0.005;

}  // namespace

Checkpoints::Checkpoints(const Path& output, WorkLabel label, uint32_t highest_level,
                         CheckpointOptions options)
    : preview(Path(output).replace_extension(".partial" + output.extension().string())),
      lock_(output, ".lock", SideFile::IfHeld::kFail),
      file_(Path(output) += ".checkpoint"),
      label_(std::move(label)),
      options_(std::move(options)),
      interval_seconds_(options_.interval_seconds.value_or(kUsualIntervalSeconds)) {
    std::optional<Error> refusal;
    for (const Path& file : {file_, older_file()}) {
        try {
            if (std::error_code error; !is_resumed_ && std::filesystem::exists(file, error))
                take_up(file, output, highest_level);
        } catch (const Error& error) {
            if (file == file_) refusal = error;
        }
    }
    if (!refusal || is_resumed_) return;
    if (options_.must_resume) fail("{}; leave out --resume to start again", refusal->what());
    options_.warn(fmt::format("{}; starting again", refusal->what()));
}

void Checkpoints::take_up(const Path& file, const Path& output, uint32_t highest_level) {
    SavedWork work(file);
    const WorkLabel& found = work.label();
    // Finished work is wanted unasked only if it never reached its output.
    std::error_code absent;
    if (found.is_finished && !options_.must_resume &&
        std::filesystem::last_write_time(output, absent) >= std::filesystem::last_write_time(file))
        return;
    if (found.kind != label_.kind || found.shard != label_.shard)
        fail("{}: is of shard {}/{} of {}", file.string(), found.shard.index + 1, found.shard.count,
             name_of(found.kind));
    if (found.inputs != label_.inputs)
        fail("{}: was made from other inputs: {}", file.string(),
             first_difference(found.inputs, label_.inputs));
    if (work.highest_level() > highest_level)
        fail("{}: has {} samples already, which is more than {}", file.string(), work.highest_level(),
             highest_level);
    saved_ = std::move(work);
    is_resumed_ = true;
    is_ours_ = file == file_;
}

void Checkpoints::restore(Task& task) {
    // Until one has been timed, its size stands for its time.
    constexpr double kBytesPerSecond = 400e6;
    double bytes = 0;
    task.results(0, [&](void* /*data*/, size_t size) { bytes += double(size) * double(task.deals()); });
    if (!options_.interval_seconds)
        interval_seconds_ = std::max(interval_seconds_, bytes / kBytesPerSecond / kMostTimeShare);
    if (saved_) saved_->restore(task);
}

bool Checkpoints::wants_pause() const {
    return stop_signal() != 0 || since_saved_.seconds() >= interval_seconds_;
}

void Checkpoints::save() {
    // A mistyped command must not cost a night's work, so a checkpoint that was passed over is kept.
    if (std::error_code absent; !is_ours_ && !is_resumed_)
        std::filesystem::rename(file_, older_file(), absent);
    save_work(file_, label_, tasks);
    if (!is_ours_ && is_resumed_) remove_file(older_file());
    is_ours_ = true;
    // Every task has taken its share of the old file by the first pause.
    saved_.reset();
}

void Checkpoints::pause() {
    const Stopwatch saving;
    const bool stops = stop_signal() != 0;
    try {
        save();
        if (write_preview) write_preview(preview);
    } catch (const Error& error) {
        // The disk may have room again by the time that the work is done.
        if (stops) throw;
        options_.warn(fmt::format("{}; the work goes on", error.what()));
    }
    if (stops)
        fail_system("stopped; the work so far is in {}, and the same command goes on from there",
                    file_.string());
    interval_seconds_ = options_.interval_seconds.value_or(
        std::max(kUsualIntervalSeconds, saving.seconds() / kMostTimeShare));
    since_saved_ = {};
}

void Checkpoints::keep() try {
    label_.is_finished = is_kept_ = true;
    save();
} catch (const Error& error) {
    options_.warn(error.what());
}

void Checkpoints::clean_up() const {
    if (!is_ours_) return;
    if (!is_kept_) remove_file(file_);
    remove_file(preview);
}
}  // namespace tehon
