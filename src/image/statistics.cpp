#include "image/statistics.h"

namespace tehon {

NonFinite find_non_finite(const Image& image) {
    constexpr size_t kListed = 8;
    const ColorView colors(image);
    NonFinite found;
    for (size_t i = 0; i < image.pixel_count(); i += kLanes) {
        for_each_lane((!is_finite(colors.packet(i))) & lanes_below(int(image.pixel_count() - i)),
                      [&](int lane) {
                          const int pixel = int(i) + lane;
                          if (found.count++ < kListed)
                              found.first.push_back({pixel % image.width(), pixel / image.width()});
                      });
    }
    return found;
}

ChannelStatistics channel_statistics(const Image& image, int channel) {
    ChannelStatistics statistics{kInfinity, -kInfinity};
    std::for_each_n(image.plane(channel), image.pixel_count(), [&](double value) {
        if (!std::isfinite(value)) {
            ++statistics.non_finite;
            return;
        }
        statistics = {min(statistics.minimum, value), max(statistics.maximum, value), statistics.mean + value,
                      statistics.non_finite};
    });
    if (statistics.non_finite == image.pixel_count()) return {.non_finite = statistics.non_finite};
    statistics.mean /= double(image.pixel_count() - statistics.non_finite);
    return statistics;
}

}  // namespace tehon
