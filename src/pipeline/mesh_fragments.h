// Turns a tile's covered samples of meshes into fragments, has them shaded in batches, and sends them on.
#pragma once

#include "pipeline/fragment_shader.h"
#include "pipeline/interpolator.h"
#include "pipeline/tile_output.h"

namespace tehon {

class MeshFragments {
public:
    MeshFragments(Interpolator& interpolator, const TracedScene& traced, FragmentShader& shader,
                  TileOutput& output);

    /// Shades each pixel once for each triangle that owns any of its samples.
    void shade_visible();
    /// Shades every fragment of the run, and merges them in order.
    void draw_in_order(const DrawRun& run);

private:
    /// Where a fragment's colour goes.
    struct Destination {
        size_t fragment;
        int packet;
        Int samples;
        const Coverage* untested;  ///< If it is drawn in order.
        int first_lane;            ///< Where its pixels lie in a fragment that it shares; else -1.
    };

    void add(Int triangle, int packet, Int samples, const Coverage* untested);
    void add_straggler(Int triangle, int packet, Int samples);
    void close_stragglers();
    void gather(Int triangle, const Pixels& pixels, Mask lanes, Mask helpers);
    void flush();
    void write_straggler(const Destination& destination);

    Interpolator& interpolator_;
    const SurfaceReader& surfaces_;
    const Camera& camera_;
    FragmentShader& shader_;
    TileOutput& output_;
    const bool needs_view_, logs_terms_, needs_quads_;
    const Pass* pass_in_order_ = nullptr;
    std::vector<Coverage> coverages_;

    std::vector<Fragment> fragments_;
    std::array<Int, FragmentShader::kBatch> triangles_;
    std::array<Mask, FragmentShader::kBatch> shown_;
    size_t fragment_count_ = 0;
    std::vector<Destination> destinations_;

    /// With MSAA, a pixel's further triangles leave most of a packet idle, so several packets' share one.
    struct Stragglers {
        std::array<int32_t, size_t{2} * kLanes> triangle, x, y;
        int count = 0;
    } stragglers_;
};

}  // namespace tehon
