#include "workflow/jobs/job.h"

#include <nlohmann/json.hpp>

#include "base/paths.h"
#include "load/scene_file/identity.h"
#include "workflow/jobs/stored_json.h"

namespace tehon {
Job::Job(JobKind kind, Identity identity, Path output, JobOptions options, const LoadLog& read)
    : label_{kind, options.shard.value_or(Shard{}), true, std::move(identity)},
      output_(std::move(output)),
      options_(std::move(options)) {
    check_writable(output_);
    for (const auto& [file, hash] : read.files) inputs_.add(read_.emplace_back(file));
    if (inputs_.holds(output_))
        fail("{}: the scene reads this file, so it is not overwritten", output_.string());
}

Checkpoints& Job::start(uint32_t highest_level, const Path& preview_extension) {
    // A checkpoint holds good however long sampling goes on, and however the result is written.
    checkpoints_.emplace(
        output_,
        WorkLabel{label_.kind, shard(), false, without_keys_up_to(Affects::kSampleCount, identity())},
        highest_level, options_.checkpoints);
    const Path preview = Path(output_).replace_extension(".partial" + preview_extension.string());
    if (!makes_part() && !inputs_.holds(preview)) checkpoints_->preview.emplace(output_, preview);
    return *checkpoints_;
}

bool Job::has_part() const {
    if (!makes_part() || !has_bytes(output_)) return false;
    if (!is_saved_work(output_))
        fail("{}: exists and is not a part, so a shard does not overwrite it; give it a name such as 1.part",
             output_.string());
    const std::optional<WorkLabel> found = label_of(output_, options_.checkpoints.warn);
    if (!found) return false;
    if (!found->is_part()) fail("{}: is a checkpoint, so a shard does not overwrite it", output_.string());
    if (why_not_same_job(*found, label_)) return false;
    if (found->shard != shard())
        fail("{}: holds shard {}/{} of this job; give each shard a file of its own", output_.string(),
             found->shard.index + 1, found->shard.count);
    return true;
}

void Job::save_part(Json details, std::span<Task* const> tasks) const {
    for (const Path& file : read_)
        details["read"].push_back(relative_to(output_.parent_path(), file).string());
    WorkLabel label = label_;
    label.details = stored_json(std::move(details));
    save_work(output_, label, tasks);
}

void Job::finish() const { checkpoints_->clean_up(); }

Identity identity_for(const LoadedScene& loaded, const SceneRequest& request, const JobOptions& options) {
    return options.checkpoints.must_resume ? identity_for_any_build(loaded, request) : identity_of(loaded);
}

std::optional<WorkLabel> label_of(const Path& file, const Warn& warn) try {
    return is_saved_work(file) ? std::optional(SavedWork(file).label()) : std::nullopt;
} catch (const Error& error) {
    if (warn) warn(fmt::format("{}; it is made again", error.what()));
    return {};
}
}  // namespace tehon
