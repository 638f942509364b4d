// One shard's tiles or pixels, with enough of the scene to finish the picture without it.
#pragma once

#include "workflow/jobs/render_job.h"

namespace tehon {
/// Fails if the shards could not agree on when to stop. Warns if each would bake the same probes.
void check_can_be_split(LoadedScene& loaded);

Json picture_details(const LoadedScene& loaded, const std::map<std::string, std::string>& metadata,
                     const std::vector<std::string>& warnings);

/// Finishes the picture and writes it.
RenderOutcome merge_picture(const Parts& parts, const Path& output);
}  // namespace tehon
