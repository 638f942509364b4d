// What rendering and baking have in common: how their work is saved and shared out.
#pragma once

#include "load/scene_loader.h"
#include "render/checkpoints.h"
#include "tehon/tehon.h"
#include "workflow/json.h"

namespace tehon {
struct JobOptions {
    /// With one, the output is that shard's part, for `tehon merge`.
    std::optional<Shard> shard;
    CheckpointOptions checkpoints;
    ProgressCallback progress;
};

/// describe_inputs(), and tehon's version.
std::string job_inputs(const LoadedScene& loaded, std::string_view ignored = "");

/// Fails if `output` is one of the files that were read.
void refuse_to_overwrite(const LoadLog& log, const Path& output);

/// Whether `output` holds this very part already. Fails if it holds another shard's part of the same job.
bool has_part(const Path& output, const WorkLabel& label);

/// Shards' parts, in their order.
using Parts = std::vector<SavedWork>;

/// Gives each task the work of all the parts.
class MergedLedger final : public Ledger {
public:
    explicit MergedLedger(const Parts& parts) : parts_(parts) {}

    void restore(Task& task) override;
    /// Fails if the parts are too small to hold this much, before memory is set aside on their word.
    void expect_bytes(double bytes) const;

private:
    const Parts& parts_;
};
}  // namespace tehon
