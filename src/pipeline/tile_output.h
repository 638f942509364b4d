// A tile's attachments, and the output merger that shaded fragments reach them through.
#pragma once

#include "pipeline/side_channels.h"
#include "pipeline/view.h"

namespace tehon {

class TileOutput {
public:
    /// `baked` is told how much of the picture lies outside its volume.
    TileOutput(const View& view, const BakedLight& baked, FrameBuffers& frame);

    void clear(const Tile& tile);
    /// Starts a fragment at these pixels.
    TEHON_INLINE void start(Fragment& fragment, const Pixels& pixels) const {
        fragment.start_at(pixels);
        if (has_streams_) fragment.stream = stream_of(pixels.y * settings_.size.x + pixels.x, settings_.seed);
    }

    /// For a fragment that has passed its tests already, and replaces what is there.
    void write_visible(const Fragment& fragment, int packet, Int covered);
    /// For one that has its pass's tests still before it.
    void merge(const Fragment& fragment, const Pass& pass, Coverage coverage);

    TileImage image;
    SampleBuffer samples;
    ColorTarget target;
    SideChannels side_channels;

private:
    void count_outside_volume(const Fragment& fragment, Int covered) const;

    const RenderSettings& settings_;
    const BakedLight& baked_;
    const bool has_streams_;
};

}  // namespace tehon
