// Interpolates varyings for the pixels of one tile.
//
// A tile's triangles are fetched from the post-transform buffer once, a packet at a time, when a pixel first
// needs one. Each pixel then picks from those packets only what its pass reads.
#pragma once

#include "math/lane_table.h"
#include "pipeline/fragment.h"
#include "pipeline/view.h"
#include "raster/barycentrics.h"

namespace tehon {

/// One for each thread.
class Interpolator {
public:
    Interpolator(const View& view, const SurfaceReader& surfaces);

    void start(const Tile& tile);

    /// Sets a fragment's pass, and its varyings at its pixels' centres, in `lanes`. `triangle` counts through the
    /// tile's bin. Returns the weights of the second and third corners.
    Vec2 interpolate(Int triangle, Mask lanes, Fragment& fragment);

    /// Puts a run whose shading can wait through its cut-out and its tests, and gives it the samples that it wins.
    void test_unshaded(const DrawRun& run, SampleBuffer& buffer);

private:
    /// The varyings and the steps that only some triangles call for.
    enum Needs { kFront = 1, kPiece = 2, kExtras = 4, kCoordinates = 8, kGradients = 16, kLight = 32 };

    struct TrianglePacket {
        struct Header {
            Int needs, instance, triangle, material, pass, mark;
        } header;
        ScreenShape screen;
        struct Shape {
            std::array<Vec3, 3> positions, normals;
        } shape;
        Face face;
        Float placement_error;
        std::array<Vec2, 3> uvs;
        PieceWeights pieces;
        CornerExtras extras;
        std::array<VertexLight, 3> light;
    };
    using Lookup = LaneLookup<TrianglePacket>;

    Lookup look_up(Int triangle, Mask lanes);
    const TrianglePacket& fetch(int number);
    void read_coordinates(const Lookup& triangles, Int needs, const Barycentrics& at, Surface& surface) const;
    void cut_out(const Material& material, Coverage& coverage);

    const View& view_;
    const SurfaceReader& surfaces_;
    std::vector<int32_t> needs_, materials_;  ///< By pass.
    Tile tile_{};
    Bin bin_;
    std::vector<const TrianglePacket*> fetched_;  ///< By the packets of the bin; null until it is needed.
    std::vector<std::unique_ptr<TrianglePacket>> packets_;
    size_t packets_in_use_ = 0;
    std::vector<Coverage> coverages_;
};

}  // namespace tehon
