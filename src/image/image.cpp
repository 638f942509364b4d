#include "image/image.h"

#include <numeric>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

std::string layer_of(const std::string& channel) {
    const size_t dot = channel.rfind('.');
    return dot == std::string::npos ? "" : channel.substr(0, dot);
}

}  // namespace

void check_image_size(int width, int height, size_t channels) {
    if (min(width, height) < 1 || channels == 0) fail("holds no pixels");
    if (max(width, height) > kMaxImageSide || size_t(width) * size_t(height) > kMaxImagePixels ||
        channels > kMaxImageChannels) {
        fail("{}x{} with {} channels is past the limit of {} a side, {} pixels and {} channels", width,
             height, channels, kMaxImageSide, kMaxImagePixels, kMaxImageChannels);
    }
}

std::vector<std::string> plain_channel_names(int count) {
    std::vector<std::string> names =
        count < 3 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"};
    if (count % 2 == 0) names.emplace_back("A");
    return names;
}

bool is_kept_metadata(std::string_view key) {
    return key.starts_with("tehon") || key == "Software" || key == "Orientation";
}

Image::Image(int width, int height, const std::vector<std::string>& channels)
    : width_(width), height_(height) {
    for (const std::string& name : channels) add_channel(name);
}

int Image::add_channel(const std::string& name) {
    channels_.push_back(name);
    planes_.emplace_back(pixel_count());
    return int(channels_.size()) - 1;
}

std::optional<int> Image::find(std::string_view channel) const {
    const auto found = std::ranges::find(channels_, channel);
    return found == channels_.end() ? std::nullopt : std::optional(int(found - channels_.begin()));
}

std::vector<std::string> Image::layers() const {
    std::vector<std::string> layers;
    for (const std::string& channel : channels_) {
        if (std::ranges::count(layers, layer_of(channel)) == 0) layers.push_back(layer_of(channel));
    }
    return layers;
}

std::array<int, 3> Image::color_channels(std::string_view layer) const {
    const std::string prefix = layer.empty() ? "" : std::string(layer) + ".";
    for (const std::string_view letters : {"RGB", "XYZ", "UVV", "YYY"}) {
        const auto a = find(prefix + letters[0]), b = find(prefix + letters[1]),
                   c = find(prefix + letters[2]);
        if (a && b && c) return {*a, *b, *c};
    }
    if (const auto channel = find(layer)) return {*channel, *channel, *channel};
    const auto in_layer = [&](const std::string& channel) { return layer_of(channel) == layer; };
    if (std::ranges::count_if(channels_, in_layer) == 1) {
        const int only = int(std::ranges::find_if(channels_, in_layer) - channels_.begin());
        return {only, only, only};
    }
    fail("has no {}; its channels are {}",
         layer.empty() ? "plain R, G, B or Y" : fmt::format("layer \"{}\"", layer), join(channels_));
}

Image Image::extract(const Rect& region, const std::vector<int>& channels) const {
    Image part(region.width, region.height, {});
    part.metadata = metadata;
    part.integer_bits = integer_bits;
    part.half_floats = half_floats;
    for (const int channel : channels) {
        const int copy = part.add_channel(channels_[size_t(channel)]);
        for (int y = 0; y < region.height; ++y) {
            std::copy_n(row(channel, region.y + y) + region.x, region.width, part.row(copy, y));
        }
    }
    return part;
}

Image Image::rearranged(const Rect& region, const std::vector<int>& channels,
                        const std::vector<std::string>& names) && {
    const bool can_move =
        region == rect() && std::set(channels.begin(), channels.end()).size() == channels.size();
    Image result = extract(region, can_move ? std::vector<int>() : channels);
    for (size_t i = 0; can_move && i < channels.size(); ++i)
        result.planes_.push_back(std::move(planes_[size_t(channels[i])]));
    result.channels_ = names;
    return result;
}

bool Image::has_transparency() const {
    const auto alpha = find("A");
    return alpha &&
           std::any_of(plane(*alpha), plane(*alpha) + pixel_count(), [](float value) { return value < 1; });
}

Image Image::cropped(const Rect& region) const {
    std::vector<int> all(channels_.size());
    std::iota(all.begin(), all.end(), 0);
    return extract(region, all);
}

}  // namespace tehon
