#include "pipeline/tile_renderer.h"

#include "raster/depth_stencil.h"

namespace tehon {

TileRenderer::TileRenderer(const View& view, const Providers& providers, FrameBuffers& frame,
                           ScreenPasses screen_passes)
    : view_(view),
      screen_passes_(std::move(screen_passes)),
      draws_over_screen_passes_(
          view.list.any_pass([](const Pass& pass) { return pass.fragment.brings_fog; })),
      output_(view, providers.baked, frame),
      interpolator_(view, providers.traced.surfaces),
      shader_(view.list.passes, providers),
      meshes_(interpolator_, providers.traced, shader_, output_),
      fields_(interpolator_, providers.traced, shader_, output_) {}

void TileRenderer::render(std::vector<Tile> tiles) {
    std::ranges::sort(tiles, {}, [](const Tile& tile) { return std::pair(tile.y, tile.x); });
    for (const Tile& tile : tiles) render(tile);
    output_.image.store();
}

void TileRenderer::render(const Tile& tile) {
    output_.clear(tile);
    interpolator_.start(tile);
    owners_ = Owners::kNone;
    view_.runs_in(tile, runs_);
    const auto foggy =
        std::ranges::find_if(runs_, [](const DrawRun& run) { return run.pass->fragment.brings_fog; });
    draw({runs_.begin(), foggy});
    output_.target.resolve();
    screen_passes_(output_.image, output_.samples.depths());
    if (draws_over_screen_passes_) {
        output_.target.spread();
        draw({foggy, runs_.end()});
        output_.target.resolve();
    }
    output_.image.keep_depths(output_.samples.depths());
}

void TileRenderer::draw(std::span<const DrawRun> runs) {
    for (const DrawRun& run : runs) {
        if (run.pass->can_wait()) {
            find_visibility(run);
            continue;
        }
        shade_visible();
        run.pass->fragment.marches ? fields_.draw_in_order(run) : meshes_.draw_in_order(run);
    }
    shade_visible();
}

void TileRenderer::find_visibility(const DrawRun& run) {
    SampleBuffer& samples = output_.samples;
    if (std::exchange(owners_, Owners::kWaiting) == Owners::kShaded) samples.forget_owners();
    const Pass& pass = *run.pass;
    if (pass.is_plain()) return samples.draw_nearest(run.triangles);
    if (pass.fragment.marches) return fields_.find_visibility(run);
    interpolator_.test_unshaded(run, samples);
}

void TileRenderer::shade_visible() {
    if (owners_ != Owners::kWaiting) return;
    owners_ = Owners::kShaded;
    meshes_.shade_visible();
    fields_.shade_visible();
}

}  // namespace tehon
