// The render target of a packet of camera rays, each of which is a pixel with one sample. Rays meet surfaces
// from the front to the back, so these are kept until they can go through the output merger in draw order.
#pragma once

#include "pipeline/draw_list.h"
#include "pipeline/merger.h"

namespace tehon {

class RayTarget {
public:
    /// One surface on each ray.
    struct Met {
        Mask lanes, is_front;
        Int pass;
        /// The lower of either is drawn first; and of two that tie, the one that was met later.
        Int draw, triangle;
        Float depth, distance;
        FragmentColor color;
        FogColor fog;
    };

    struct Result {
        Vec3 direct, indirect;
        Float alpha;
        Float distance;  ///< To the surface whose depth was written last; infinite if none was.
        Int shown;       ///< The surface whose colour was written last, in the order met; -1 if none was.
    };

    void clear() { met_.clear(); }
    Met& add() { return met_.emplace_back(); }

    /// Draws the surfaces over a background.
    Result merge_over(const Passes& passes, const Vec4& background);

private:
    /// Takes each lane's next surface out of those met. Returns where it was among them.
    Int take_next(Met& next);

    std::vector<Met> met_;
};

}  // namespace tehon
