// From a scene file to a picture on disk.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "load/scene_loader.h"
#include "render/render.h"
#include "tehon/tehon.h"

namespace tehon {

using Json = nlohmann::ordered_json;

/// Names come from users' files, and need not be UTF-8.
std::string json_text(const Json& json);

struct RenderOutcome {
    Rendering rendering;  ///< Its warnings include those from loading.
    RenderSettings settings;
    LoadLog log;
    struct {
        double load = 0, compile = 0, render = 0, write = 0;
    } seconds;
};

/// Loads and renders. The image's metadata says how it was made.
RenderOutcome render_scene(const SceneRequest& request, AssetCache& cache, const ProgressCallback& progress);

/// Also writes the picture. Whether it can be written is found out first.
RenderOutcome render_to_file(const SceneRequest& request, const Path& output, AssetCache& cache,
                             const ProgressCallback& progress,
                             const std::map<std::string, std::string>& more_metadata = {});

/// Fails if `output` is one of the files that were read.
void refuse_to_overwrite(const LoadLog& log, const Path& output);

Json to_json(const RenderOutcome& outcome, const Path& output);

}  // namespace tehon
