// What a file comes to.
#pragma once

#include "workflow/jobs/render_job.h"

namespace tehon {

/// Whether the name is that of a scene, a model or a shader, rather than of a picture.
bool is_scene_file(const Path& file);

Json inspect_scene(SceneRequest request);

/// Renders one pixel, and lists each term of its calculation.
Json inspect_pixel(const SceneRequest& request, Vec2i pixel);

/// What each field's march budget costs.
Json inspect_marches(const SceneRequest& request);

/// With `pixel`, also that pixel's value in each channel.
Json inspect_image(const Path& file, std::optional<Vec2i> pixel);

/// A checkpoint, or a shard's part.
Json inspect_saved_work(const Path& file);

}  // namespace tehon
