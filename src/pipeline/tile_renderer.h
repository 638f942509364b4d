// Draws one tile as a GPU would: visibility first, then shading, then blending in draw order.
#pragma once

#include "pipeline/aovs.h"
#include "pipeline/field_fragments.h"
#include "pipeline/fragment_shader.h"
#include "pipeline/frame_buffers.h"
#include "pipeline/view.h"

namespace tehon {

/// One for each thread.
class TileRenderer {
public:
    TileRenderer(const Stage& stage, const View& view, FrameBuffers& frame);

    void render(const Tile& tile);

private:
    /// Where a fragment's colour goes.
    struct Target {
        int packet;
        Int coverage;
    };

    void clear();
    void march_field(const DrawRun& run);
    void shade_meshes();
    void shade_fields();
    void draw_transparent(const DrawRun& run);
    void add_mesh_fragment(Int triangle, const Target& target);
    void address(Fragment& fragment, int packet) const;
    void flush();
    void write(const Fragment& fragment, const Target& target);
    void store();

    Float* plane(size_t channel) { return &planes_[channel * kTilePackets]; }
    Vec4& color(int packet, int sample) { return colors_[size_t(sample * kTilePackets + packet)]; }

    const Stage& stage_;
    const Scene& scene_;
    const View& view_;
    FrameBuffers& frame_;
    FragmentShader shader_;
    SampleBuffer buffer_;
    std::vector<size_t> aov_widths_;
    Tile tile_{};
    bool blending_ = false;

    std::vector<DrawRun> runs_;
    std::vector<Layer> layers_;
    std::vector<Fragment> fragments_;  ///< A batch, of which as many are in use as there are targets.
    std::vector<Target> targets_;
    // Fields' fragments wait here until it is known which of them are seen.
    std::vector<ProxyFragment> proxies_;
    std::vector<Fragment> field_fragments_;
    std::vector<Layer> field_layers_;

    std::vector<Vec4> colors_;
    std::vector<Float> planes_;  ///< The image's channels, then depth and edge keys.
};

}  // namespace tehon
