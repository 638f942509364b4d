// One tile of the frame, in packets, while it is drawn and while the screen passes go over it.
#pragma once

#include "pipeline/frame_buffers.h"
#include "raster/tile.h"

namespace tehon {

/// Red, green, blue and alpha, each in a plane of a tile's packets.
struct ColorPlanes {
    Float* planes;

    TEHON_INLINE Vec4 get(int packet) const {
        return {{planes[packet], planes[kPlaneStride + packet], planes[2 * kPlaneStride + packet]},
                planes[3 * kPlaneStride + packet]};
    }
    TEHON_INLINE void set(int packet, const Vec4& color) const {
        for (int c = 0; c < 3; ++c) planes[c * kPlaneStride + packet] = color.xyz[c];
        planes[3 * kPlaneStride + packet] = color.w;
    }
};

class TileImage {
public:
    explicit TileImage(FrameBuffers& frame)
        : frame_(frame), channels_(frame.image.channels().size()), planes_((channels_ + 1) * kPlaneStride) {}

    /// By the number of the frame's channel.
    Float* plane(size_t channel) { return &planes_[channel * kPlaneStride]; }
    ColorPlanes colors() { return {plane(0)}; }
    // Of a marked picture, whose last two channels are the marks.
    Float* fragility() { return plane(channels_ - 2); }
    Float* marks() { return plane(channels_ - 1); }
    Float* edge_keys() { return plane(channels_); }

    /// Writes the frame's channels.
    void store() {
        for (size_t c = 0; c < channels_; ++c)
            store_tile(plane(c), tile, frame_.region, frame_.image.plane(int(c)));
        finish_storing();
    }
    void load() {
        for (size_t c = 0; c < channels_; ++c)
            load_tile(frame_.image.plane(int(c)), frame_.region, tile, plane(c));
    }

    Tile tile{};

private:
    FrameBuffers& frame_;
    size_t channels_;
    std::vector<Float> planes_;
};

}  // namespace tehon
