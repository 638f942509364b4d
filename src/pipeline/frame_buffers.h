#pragma once

#include "base/buffer.h"
#include "fog/fog_buffer.h"
#include "image/image.h"
#include "math/term_log.h"

namespace tehon {

/// One surface's or pass's share in an inspected pixel.
struct PixelStep {
    std::string title;
    std::vector<std::pair<std::string, std::vector<float>>> terms;
};

inline PixelStep log_of_lane(const TermLog& log, int lane, std::string title) {
    PixelStep step{std::move(title), {}};
    for (const TermLog::Entry& entry : log.entries) {
        if (!entry.lanes[lane]) continue;
        auto& [name, values] = step.terms.emplace_back(
            entry.light.empty() ? entry.name : entry.light + "." + entry.name, std::vector<float>());
        for (const Float& value : entry.values) values.push_back(value[lane]);
    }
    return step;
}

/// What shader mode's passes hand to one another, over a region of the frame.
struct FrameBuffers {
    Rect region;
    Image image;
    Buffer<float> depth;      ///< Reversed device depth. Empty if no later pass reads it.
    Buffer<float> edge_keys;  ///< Words from edge_key(). Empty unless the picture is marked.
    std::optional<FogBuffer> fog;
    std::vector<PixelStep> pixel_log;
    std::optional<PixelStep> fog_log;  ///< It may come from another tile, and is put last.

    bool is_marked() const { return edge_keys.size() > 0; }
};

}  // namespace tehon
