// Renders a study's pictures into DIR/renders. Each is named by its inputs, so none is rendered twice.
#pragma once

#include "workflow/jobs/job.h"
#include "workflow/study/study_plan.h"

namespace tehon {
/// In a picture's metadata, as JSON: its "seconds", "counts" and "warnings".
inline constexpr const char* kCostKey = "tehon_cost";

/// All that measuring needs besides the files, so that it can be done where the scenes are not.
struct RenderedGroup {
    struct Variant {
        std::string name;
        std::vector<std::string> values;
        std::vector<std::string> files;  ///< One, or one for each of the truth's.
        bool has_costs;
    };

    std::string scene, name;
    std::vector<std::string> truth_files;
    std::vector<Variant> variants;
};

struct RenderedStudy {
    std::vector<std::string> keys;
    std::string target;
    std::vector<RenderedGroup> groups;
    size_t rendered = 0, reused = 0;
    ProtectedFiles inputs;
};

/// A shard renders its share and writes its manifest: of the pictures if the truth's samples are fixed,
/// or else of the truths.
RenderedStudy render_study(const StudyRequest& request, const JobOptions& options);

/// Gathers the shards' pictures into `folder`.
RenderedStudy merge_study(const Parts& parts, const Path& folder);

/// The colours of each, as R, G and B.
std::vector<Image> read_renders(const Path& folder, const std::vector<std::string>& files);
}  // namespace tehon
