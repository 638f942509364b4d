// A draw list as one eye sees it: its vertices shaded, and its triangles sorted into tiles.
#pragma once

#include "base/per_thread.h"
#include "pipeline/vertex_stage.h"
#include "raster/sample_buffer.h"
#include "surface/surface_reader.h"

namespace tehon {

/// Triangles of one tile that are drawn alike: those of one field, of one pass, or of any plain passes.
struct DrawRun {
    const Draw* draw;  ///< The first.
    const Pass* pass;
    TriangleRun triangles;  ///< Empty for a field that needs no proxy.
};

class View {
public:
    /// Runs the vertex stages. `baked` is needed only by passes that light their vertices.
    View(const DrawList& list, const Eye& eye, const GeometryTraits& traits, const BakedLight* baked);

    Bin bin_of(const Tile& tile) const { return bins_[tiles_.index_of(tile)]; }
    /// In draw order.
    void runs_in(const Tile& tile, std::vector<DrawRun>& runs) const;

    const DrawList& list;
    const Eye eye;

private:
    void run_vertex_stages(const GeometryTraits& traits, const BakedLight* baked);

    const TileGrid tiles_;
    PerThread<TriangleSetup> setups_;
    TileBins bins_;
    std::vector<int> run_ends_;  ///< Of the stretches of the list that are drawn alike.
    std::vector<int> draws_without_mesh_;
};

}  // namespace tehon
