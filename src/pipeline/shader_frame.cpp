#include "pipeline/shader_frame.h"

#include "base/per_thread.h"
#include "pipeline/fog_pass.h"
#include "pipeline/marks_pass.h"
#include "pipeline/probe_overlay.h"
#include "pipeline/tile_renderer.h"

namespace tehon {

FrameBuffers draw_frame(const Stage& stage, const ProgressCallback& progress) {
    const Scene& scene = stage.scene;
    const RenderSettings& settings = scene.render;
    // A crop is drawn with the margin that the screen passes read, so that it has the whole frame's bits.
    const int margin = (settings.marks ? 1 : 0) + (scene.fog ? scene.fog->reach() : 0);
    const bool has_overlay = stage.probes && scene.probes.overlay_radius > 0;
    const Rect region = settings.crop.grown(margin).within({0, 0, settings.size.x, settings.size.y});
    std::vector<std::string> channels = channel_names(settings);
    if (settings.marks) channels.insert(channels.end(), {kFragileChannel, kPartChannel});
    FrameBuffers frame{region, Image(region.width, region.height, channels), {}, {}};
    if (settings.marks || scene.fog || has_overlay) frame.depth = Buffer<float>(region.area());
    if (settings.marks) frame.edge_keys = Buffer<float>(region.area());

    const View view(stage.surfaces, camera_draws(scene),
                    {settings.size, region, settings.msaa > 1 ? kSubpixels / 2 : 0, settings.bottom_origin});
    const TileGrid tiles(region);
    Progress drawing(progress, "drawing", tiles.size());
    PerThread<TileRenderer> renderers;
    parallel_for(tiles.size(), [&](size_t i) {
        renderers.local(stage, view, frame).render(tiles[i]);
        drawing.advance();
    });
    if (has_overlay) draw_probe_overlay(stage, frame);
    if (scene.fog) apply_fog(stage, frame, progress);
    if (settings.marks) mark_edges(scene.camera, frame);

    if (region != settings.crop)
        frame.image = frame.image.cropped({settings.crop.x - region.x, settings.crop.y - region.y,
                                           settings.crop.width, settings.crop.height});
    return frame;
}

}  // namespace tehon
