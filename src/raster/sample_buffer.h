// The depth buffer of one tile, with the standard MSAA patterns.
#pragma once

#include <span>

#include "raster/rasterizer.h"

namespace tehon {

inline constexpr int kMaxMsaa = 8;

/// Direct3D's and Vulkan's standard positions, in subpixels from the pixel's centre, with y down.
std::span<const Vec2i> sample_pattern(int samples);

/// Fragments of one packet that do not overlap, each of any triangle.
struct Layer {
    int packet;
    Int triangle;  ///< Valid in every lane.
    Int coverage;  ///< Bit s stands for sample s.
    std::array<Float, kMaxMsaa> depth{};

    Mask lanes() const { return coverage != 0; }
    Mask covers(int sample) const { return (coverage & (1 << sample)) != 0; }
};

class SampleBuffer {
public:
    static constexpr int kNothing = -1;

    explicit SampleBuffer(int samples);

    int samples() const { return int(offsets_.size()); }
    Float depth(int packet, int sample) const { return depth_[index(packet, sample)]; }
    /// Of the first sample of each packet.
    const Float* depths() const { return depth_.data(); }
    Int owner(int packet, int sample) const { return owner_[index(packet, sample)]; }

    void clear();

    /// Tests and writes depth. Equal depths pass, so that what is drawn later wins.
    void draw(const Rasterizer& rasterizer, const Tile& tile, std::span<const int32_t> triangles);

    /// For triangles whose fragments must be looked at first: appends them to `layers` in draw order, less
    /// those that are hidden already if `test_depth`.
    void collect(const Rasterizer& rasterizer, const Tile& tile, std::span<const int32_t> triangles,
                 bool test_depth, std::vector<Layer>& layers) const;

    /// Takes from a layer's coverage what fails the depth test.
    void test(Layer& layer) const;
    void write(const Layer& layer, Int owner);

    /// The samples of a packet that each lane's `owner` holds.
    Int coverage_of(int packet, Int owner) const;

private:
    static size_t index(int packet, int sample) { return size_t(sample) * kTilePackets + size_t(packet); }
    Vec2i offset(const Rasterizer& rasterizer, int sample) const;

    std::span<const Vec2i> offsets_;
    std::vector<Float> depth_;  ///< Reversed, so that clearing it to 0 also clips at the far plane.
    std::vector<Int> owner_;    ///< A triangle's index, or anything below 0 that the caller chooses.
};

}  // namespace tehon
