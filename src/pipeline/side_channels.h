// What a tile records beside its colour: the AOVs, the marks, and an inspected pixel's terms. They show each
// pixel's first sample, and the last surface drawn on it.
#pragma once

#include "pipeline/color_target.h"
#include "sdf/march.h"

namespace tehon {

class SideChannels {
public:
    SideChannels(const Scene& scene, const Passes& passes, FrameBuffers& frame, TileImage& image);

    /// `target` has just been cleared.
    void clear(const ColorTarget& target);
    /// `blended` is what the fragment came to, or null if it replaced the colour.
    void write(const Fragment& fragment, int packet, Int samples, const Contribution* blended);
    /// For pixels whose samples show more than one fragment.
    void mark_silhouette(int packet, Mask lanes);
    void write_march(const March& march, int packet, Mask lanes);

private:
    void write_aovs(const Fragment& fragment, int packet, Mask lanes, const Contribution* blended);
    void log_inspected_pixel(const Fragment& fragment, Mask lanes, const Contribution* blended);

    const Scene& scene_;
    const Passes& passes_;
    FrameBuffers& frame_;
    TileImage& image_;
    std::vector<size_t> aov_starts_{4};  ///< With one more for the end.
};

}  // namespace tehon
