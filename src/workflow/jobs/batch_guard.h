// A batch makes up its pictures' names, so it must find out whose files they are.
#pragma once

#include "workflow/jobs/batch.h"
#include "workflow/jobs/stamp.h"

namespace tehon {
/// Fails if a file has this name, and neither a stamp nor its metadata says that tehon made it.
void refuse_foreign_picture(const Path& picture, std::string_view advice);

/// Knows what the batch's scenes read. It finds that out only when a file is about to be replaced.
class BatchGuard {
public:
    BatchGuard(const Batch& batch, Shard shard) : batch_(batch), shard_(shard) {}

    /// Fails if a scene reads the picture. If it is as a batch left it, the other pictures' stamps are taken
    /// at their word; otherwise every scene is loaded.
    void refuse_input(const Path& picture, bool is_as_stamped);

private:
    /// Calls `add_inputs` for each item that counts.
    void survey(const std::function<void(const BatchItem&)>& add_inputs) const;

    const Batch& batch_;
    Shard shard_;
    ProtectedFiles inputs_;
    bool has_read_stamps_ = false, has_loaded_scenes_ = false;
};
}  // namespace tehon
