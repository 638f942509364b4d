#pragma once

#include "image/image.h"

namespace tehon {

/// The pixels whose colour holds a NaN or an infinity.
struct NonFinite {
    size_t count = 0;
    std::vector<Vec2i> first;  ///< A few of them.
};
NonFinite find_non_finite(const Image& image);

/// Over the finite values.
struct ChannelStatistics {
    double minimum = 0, maximum = 0, mean = 0;
    size_t non_finite = 0;
};
ChannelStatistics channel_statistics(const Image& image, int channel);

}  // namespace tehon
