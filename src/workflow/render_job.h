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
/// The shortest decimal that gives the float back, rather than all the digits of its double.
Json json_of(float x);
Json json_of(const Vec3f& v);

struct RenderOutcome {
    Rendering rendering;
    RenderSettings settings;
    LoadLog log;
    struct {
        double load = 0, compile = 0, render = 0, write = 0;
    } seconds;
};

/// The image's metadata says how it was made, and the warnings include those from loading.
Rendering render_loaded(const LoadedScene& loaded, const Path& file, const ProgressCallback& progress);

/// Loads and renders.
RenderOutcome render_scene(const SceneRequest& request, AssetCache& cache, const ProgressCallback& progress);

/// Also writes the picture. Whether it can be written is found out first.
RenderOutcome render_to_file(const SceneRequest& request, const Path& output, AssetCache& cache,
                             const ProgressCallback& progress,
                             const std::map<std::string, std::string>& more_metadata = {});

/// Fails if `output` is one of the files that were read.
void refuse_to_overwrite(const LoadLog& log, const Path& output);

Json to_json(const RenderOutcome& outcome, const Path& output);

}  // namespace tehon
