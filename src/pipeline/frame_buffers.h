#pragma once

#include "base/buffer.h"
#include "image/image.h"

namespace tehon {

/// What shader mode's passes hand to one another, over a region of the frame.
struct FrameBuffers {
    Rect region;
    Image image;
    Buffer<float> depth;      ///< Reversed device depth. Empty if no later pass reads it.
    Buffer<float> edge_keys;  ///< Words from edge_key(). Empty unless the picture is marked.

    bool is_marked() const { return edge_keys.size() > 0; }
};

}  // namespace tehon
