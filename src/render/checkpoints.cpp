#include "render/checkpoints.h"

#include "base/paths.h"

namespace tehon {
namespace {

constexpr double kUsualIntervalSeconds = 60;
/// Slow checkpoints are spaced out, so that they take no more than this share of the time.
constexpr double kMostTimeShare = 0.005;

}  // namespace

Checkpoints::Checkpoints(const Path& output, WorkLabel label, uint32_t highest_level,
                         CheckpointOptions options)
    : lock_(output, ".lock", SideFile::IfHeld::kFail),
      file_(Path(output) += ".checkpoint"),
      label_(std::move(label)),
      options_(std::move(options)),
      interval_seconds_(options_.interval_seconds.value_or(kUsualIntervalSeconds)) {
    std::optional<std::string> refusal;
    for (const Path& file : files_on_disk()) {
        try {
            const std::optional<std::string> reason = consider(file, output, highest_level);
            if (reason && file == file_) refusal = fmt::format("{}: {}", file.string(), *reason);
        } catch (const Error& error) {
            if (file == file_) refusal = error.what();
            if (file != file_) options_.warn(fmt::format("{}; it is passed over", error.what()));
        }
    }
    if (saved_) {
        taken_ = saved_->path();
        is_ours_ = taken_ == file_;
        resumes_kept_work_ = saved_->label().is_finished;
        if (const std::string& build = saved_->label().identity.build; build != label_.identity.build)
            options_.warn(fmt::format("{}: is from {}, and this is {}; the result holds the work of both",
                                      taken_->string(), build, label_.identity.build));
    } else if (refusal) {
        if (options_.must_resume) fail("{}; leave out --resume to start again", *refusal);
        options_.warn(*refusal + "; starting again");
    }
}

Path Checkpoints::older_file(int number) const {
    return Path(file_) += number == 1 ? ".old" : fmt::format(".old{}", number);
}

std::vector<Path> Checkpoints::files_on_disk() const {
    // Listing the folder for each frame would be slow, so the numbers are tried until they have clearly
    // ended.
    constexpr int kLongestGap = 10;
    std::vector<Path> files;
    if (is_taken(file_)) files.push_back(file_);
    for (int number = 1, last = 0; number <= last + kLongestGap; ++number) {
        if (is_taken(older_file(number))) files.push_back(older_file(last = number));
    }
    return files;
}

std::optional<std::string> Checkpoints::consider(const Path& file, const Path& output,
                                                 uint32_t highest_level) {
    SavedWork work(file);
    const WorkLabel& found = work.label();
    if (found.is_part()) return "is a shard's part, not a checkpoint";
    // Finished work is wanted unasked only if it never reached its output.
    std::error_code absent;
    if (found.is_finished && !options_.must_resume &&
        std::filesystem::last_write_time(output, absent) >= std::filesystem::last_write_time(file))
        return {};
    if (found.shard != label_.shard)
        return fmt::format("is of shard {}/{}", found.shard.index + 1, found.shard.count);
    // Another build may have been mended since, so its work is mixed with ours only on request.
    const Builds builds = options_.must_resume ? Builds::kAny : Builds::kSame;
    if (auto reason = why_not_same_job(found, label_, "this run", builds))
        return builds == Builds::kSame && found.identity.build != label_.identity.build
                   ? *reason + ", so only --resume can take it up"
                   : reason;
    if (work.highest_level() > highest_level)
        return fmt::format("has {} samples already, which is more than {}", work.highest_level(),
                           highest_level);
    if (!saved_ || work.highest_level() > saved_->highest_level()) saved_ = std::move(work);
    return {};
}

void Checkpoints::restore(Task& task) {
    // Until one has been timed, its size stands for its time.
    constexpr double kBytesPerSecond = 400e6;
    double bytes = 0;
    task.results(0, [&](void* /*data*/, size_t size) { bytes += double(size) * double(task.share_size()); });
    if (!options_.interval_seconds)
        interval_seconds_ = std::max(interval_seconds_, bytes / kBytesPerSecond / kMostTimeShare);
    if (saved_) saved_->restore(task);
}

bool Checkpoints::wants_pause() const {
    return stop_signal() != 0 || since_saved_.seconds() >= interval_seconds_;
}

void Checkpoints::save() {
    // A mistyped command must not cost a night's work, so a checkpoint that was passed over is kept.
    if (!is_ours_ && is_taken(file_)) {
        int number = 1;
        while (is_taken(older_file(number))) ++number;
        rename_file(file_, set_aside_.emplace(older_file(number)));
    }
    save_work(file_, label_, tasks);
    if (!is_ours_ && taken_) remove_file(*taken_);
    is_ours_ = true;
    // Every task has taken its share of the old file by the first pause.
    saved_.reset();
}

void Checkpoints::update_preview() const try {
    if (preview && write_preview) preview->update(write_preview);
} catch (const Error& error) {
    options_.warn(error.what());
}

void Checkpoints::pause() {
    const Stopwatch saving;
    const bool stops = stop_signal() != 0;
    try {
        save();
        update_preview();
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
    // Running one command again and again leaves one checkpoint.
    if (set_aside_ && has_bytes(*set_aside_) && hash_file(*set_aside_) == hash_file(file_))
        remove_file(*set_aside_);
} catch (const Error& error) {
    options_.warn(error.what());
}

void Checkpoints::clean_up() const {
    if (!is_kept_ && (is_ours_ || taken_)) remove_file(is_ours_ ? file_ : *taken_);
    if (preview) preview->remove();
}
}  // namespace tehon
