// Hands a job's shards to Slurm. All the scheduling is Slurm's own.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace tehon {
struct SlurmJob {
    uint32_t shards;
    Path folder;  ///< For the scripts and the logs.
    /// tehon's arguments for each shard, less --shard, and for the merge, less the parts.
    std::vector<std::string> shard_arguments, merge_arguments;
    /// Each part is named this, and then as a manifest is.
    std::string part_prefix;
    bool names_parts;  ///< Whether a shard must be told that name, with -o.
    std::vector<std::string> sbatch_options;
};

struct Submission {
    std::vector<std::string> array_ids;
    std::string merge_id;
};

/// A task for each shard, in as few arrays as the cluster's limits allow, and a merge that waits for them.
Submission submit_to_slurm(const SlurmJob& job);

/// The CPUs that Slurm has given this process; 0 outside Slurm.
int slurm_cpus();
}  // namespace tehon
