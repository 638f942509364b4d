// A scene's instances as one camera sees them, rasterised and queued as an engine queues them.
#pragma once

#include "pipeline/fragment.h"
#include "raster/sample_buffer.h"
#include "surface/surface_reader.h"

namespace tehon {

/// From kDiscarding on, fragments are shaded before their depth is written.
enum class Queue { kOpaque, kCutout, kField, kDiscarding, kTransparent };

Queue queue_of(const Scene& scene, const Instance& instance);

struct DrawCall {
    int instance;
    Queue queue;
    Draw draw;
    float distance = 0;  ///< Within a queue, a farther one is drawn first.
};

/// What the scene's camera draws, in order.
std::vector<DrawCall> camera_draws(const Scene& scene);

/// A draw call's triangles in one tile.
struct DrawRun {
    const DrawCall* call;
    std::span<const int32_t> triangles;
};

class View {
public:
    View(const SurfaceReader& surfaces, std::vector<DrawCall> calls, const Viewport& viewport);

    const Rasterizer& rasterizer() const { return rasterizer_; }

    /// In draw order. A full-screen field has a run with no triangles.
    void runs_in(const Tile& tile, std::vector<DrawRun>& runs) const;

    /// Draws a run of the opaque or the cut-out queue. `layers` is scratch space.
    void draw_solid(const DrawRun& run, const Tile& tile, SampleBuffer& buffer,
                    std::vector<Layer>& layers) const;

    /// Sets the surface's geometry at the pixel centres. Returns the triangles and the weights there.
    std::pair<Triangles, Vec2> read_geometry(Int triangle, const Pixels& pixels, Mask lanes,
                                             Surface& surface) const;

private:
    const SurfaceReader& surfaces_;
    std::vector<DrawCall> calls_;
    std::vector<int32_t> instances_;
    std::vector<int> screen_calls_;
    Rasterizer rasterizer_;
};

}  // namespace tehon
