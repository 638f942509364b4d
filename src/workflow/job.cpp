#include "workflow/job.h"

#include "load/identity.h"

namespace tehon {
std::string job_inputs(const LoadedScene& loaded, std::string_view ignored) {
    return fmt::format("tehon {}\n{}", version(), describe_inputs(loaded, ignored));
}

void refuse_to_overwrite(const LoadLog& log, const Path& output) {
    for (const auto& [input, hash] : log.files) {
        if (std::error_code error; std::filesystem::equivalent(input, output, error))
            fail("{}: the scene reads this file, so it is not overwritten", output.string());
    }
}

bool has_part(const Path& output, const WorkLabel& label) {
    if (std::error_code absent;
        std::filesystem::file_size(output, absent) > 0 && !absent && !is_saved_work(output))
        fail("{}: exists and is not a part, so a shard does not overwrite it; give it a name such as 1.part",
             output.string());
    WorkLabel found;
    try {
        if (is_saved_work(output)) found = SavedWork(output).label();
    } catch (const Error&) {
        return false;  // A damaged one is made again.
    }
    if (!found.is_finished || found.kind != label.kind || found.inputs != label.inputs ||
        found.shard.count != label.shard.count)
        return false;
    if (found.shard != label.shard)
        fail("{}: holds shard {}/{} of this job; give each shard a file of its own", output.string(),
             found.shard.index + 1, found.shard.count);
    return true;
}

void MergedLedger::restore(Task& task) {
    for (const SavedWork& part : parts_) part.restore(task);
    const auto [lowest, highest] = task.level_range();
    if (lowest == 0 || lowest != highest)
        fail("{}: the parts do not add up to the whole job", parts_[0].path().string());
}

void MergedLedger::expect_bytes(double bytes) const {
    for (const SavedWork& part : parts_) bytes -= double(std::filesystem::file_size(part.path()));
    if (bytes > 0) fail("{}: the parts do not add up to the whole job", parts_[0].path().string());
}
}  // namespace tehon
