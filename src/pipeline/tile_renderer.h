// Draws one tile as a GPU would, in draw order. Where a pass allows it, shading waits until it is known which
// fragments are seen.
#pragma once

#include "pipeline/mesh_fragments.h"
#include "pipeline/tile_fields.h"

namespace tehon {

/// One for each thread.
class TileRenderer {
public:
    /// They may change the tile's pixels and depths, once the surfaces that bring no fog of their own are
    /// there.
    using ScreenPasses = std::function<void(TileImage& image, Float* depths)>;

    TileRenderer(const View& view, const Providers& providers, FrameBuffers& frame,
                 ScreenPasses screen_passes);

    /// They are in the frame when it returns.
    void render(std::vector<Tile> tiles);

private:
    void render(const Tile& tile);
    void draw(std::span<const DrawRun> runs);
    void find_visibility(const DrawRun& run);
    void shade_visible();

    const View& view_;
    const ScreenPasses screen_passes_;
    const bool draws_over_screen_passes_;
    TileOutput output_;
    Interpolator interpolator_;
    FragmentShader shader_;
    MeshFragments meshes_;
    TileFields fields_;

    /// Whether the samples' owners are yet to be shaded, or have been.
    enum class Owners { kNone, kWaiting, kShaded } owners_ = Owners::kNone;
    std::vector<DrawRun> runs_;
};

}  // namespace tehon
