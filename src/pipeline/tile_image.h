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

/// The tiles that have been started and not yet stored make a strip, from left to right.
class TileImage {
public:
    explicit TileImage(FrameBuffers& frame)
        : frame_(frame),
          channels_(frame.image.channels().size()),
          stride_((channels_ + 2) * kPlaneStride),
          planes_(kStripTiles * stride_) {}

    /// First stores the strip, unless the next tile carries it on.
    void start(const Tile& next) {
        if (strip_.size() == kStripTiles || next.y != tile.y || next.x != tile.x + kTileSide) store();
        current_ = &planes_[strip_.size() * stride_];
        strip_.push_back(tile = next);
    }

    /// By the number of the frame's channel.
    Float* plane(size_t channel) { return current_ + channel * kPlaneStride; }
    ColorPlanes colors() { return {plane(0)}; }
    // Of a marked picture, whose last two channels are the marks.
    Float* fragility() { return plane(channels_ - 2); }
    Float* marks() { return plane(channels_ - 1); }
    Float* edge_keys() { return plane(channels_); }

    /// Has these depths and the edge keys stored too, where the frame has room for them.
    void keep_depths(const Float* depths) {
        keeps_depths_ = frame_.depth.size() > 0;
        if (keeps_depths_) std::copy_n(depths, kTilePackets, plane(channels_ + 1));
    }

    void store() {
        if (strip_.empty()) return;
        const auto write = [&](size_t index, float* to) {
            store_tiles(&planes_[index * kPlaneStride], stride_, strip_, frame_.region, to);
        };
        for (size_t c = 0; c < channels_; ++c) write(c, frame_.image.plane(int(c)));
        if (keeps_depths_ && frame_.is_marked()) write(channels_, frame_.edge_keys.data());
        if (keeps_depths_) write(channels_ + 1, frame_.depth.data());
        finish_storing();
        strip_.clear();
    }
    void load() {
        for (size_t c = 0; c < channels_; ++c)
            load_tile(frame_.image.plane(int(c)), frame_.region, tile, plane(c));
    }

    Tile tile{};

private:
    FrameBuffers& frame_;
    size_t channels_, stride_;
    std::vector<Float> planes_;
    Float* current_ = nullptr;
    std::vector<Tile> strip_;
    bool keeps_depths_ = false;
};

}  // namespace tehon
