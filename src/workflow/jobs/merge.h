// What every kind of merge needs.
#pragma once

#include "workflow/jobs/job.h"

namespace tehon {
/// Each path is a part, or a folder of .part files. Fails unless they are all of one job's shards, once each.
Parts open_parts(const std::vector<Path>& paths);

/// The parts, and the files that they were made from.
ProtectedFiles inputs_of(const Parts& parts);

/// Gives each task the work of all the parts.
class MergedParts final : public TaskStore {
public:
    explicit MergedParts(const Parts& parts) : parts_(parts) {}

    void restore(Task& task) override;
    /// Fails if the parts are too small to hold this much, before memory is set aside on their word.
    void expect_bytes(double bytes) const;

private:
    const Parts& parts_;
};
}  // namespace tehon
