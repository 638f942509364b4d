#include "raster/sample_buffer.h"

namespace tehon {

std::span<const Vec2i> sample_pattern(int samples) {
    static constexpr Vec2i kPatterns[] = {{0, 0},     {64, 64},  {-64, -64},  {-32, -96}, {96, -32},
                                          {-96, 32},  {32, 96},  {16, -48},   {-16, 48},  {80, 16},
                                          {-48, -80}, {-80, 80}, {-112, -16}, {48, 112},  {112, -112}};
    return {&kPatterns[samples - 1], size_t(samples)};
}

SampleBuffer::SampleBuffer(int samples)
    : offsets_(sample_pattern(samples)), depth_(index(0, samples)), owner_(index(0, samples)) {}

Vec2i SampleBuffer::offset(const Rasterizer& rasterizer, int sample) const {
    return offsets_[size_t(sample)] * Vec2i{1, rasterizer.viewport().bottom_origin ? -1 : 1};
}

void SampleBuffer::clear() {
    std::ranges::fill(depth_, 0.f);
    std::ranges::fill(owner_, kNothing);
}

void SampleBuffer::draw(const Rasterizer& rasterizer, const Tile& tile, std::span<const int32_t> triangles) {
    for (int sample = 0; sample < samples(); ++sample) {
        Float* depths = &depth_[index(0, sample)];
        Int* owners = &owner_[index(0, sample)];
        const Vec2i from_center = offset(rasterizer, sample);
        for (const int32_t triangle : triangles) {
            cover(rasterizer.triangle(triangle), tile, rasterizer.viewport(), from_center,
                  [&](int packet, Mask covered, Float depth) {
                      const Mask passes = covered & (depth >= depths[packet]);
                      assign(passes, depths[packet], depth);
                      assign(passes, owners[packet], triangle);
                  });
        }
    }
}

void SampleBuffer::collect(const Rasterizer& rasterizer, const Tile& tile, std::span<const int32_t> triangles,
                           bool test_depth, std::vector<Layer>& layers) const {
    // A fragment joins its packet's last layer if its lane there is free, so small triangles fill packets.
    std::array<int, kTilePackets> last;
    last.fill(-1);
    for (const int32_t triangle : triangles) {
        for (int sample = 0; sample < samples(); ++sample) {
            cover(rasterizer.triangle(triangle), tile, rasterizer.viewport(), offset(rasterizer, sample),
                  [&](int packet, Mask covered, Float depth) {
                      if (test_depth) covered &= depth >= this->depth(packet, sample);
                      if (none(covered)) return;
                      Layer* layer = last[packet] < 0 ? nullptr : &layers[size_t(last[packet])];
                      if (layer == nullptr || any(covered & layer->lanes() & (layer->triangle != triangle))) {
                          last[packet] = int(layers.size());
                          layer = &layers.emplace_back(Layer{packet, triangle, 0, {}});
                      }
                      assign(covered, layer->triangle, triangle);
                      assign(covered, layer->depth[size_t(sample)], depth);
                      layer->coverage = layer->coverage | keep(covered, Int(1 << sample));
                  });
        }
    }
}

void SampleBuffer::test(Layer& layer) const {
    for (int sample = 0; sample < samples(); ++sample) {
        layer.coverage = layer.coverage & select(layer.depth[size_t(sample)] >= depth(layer.packet, sample),
                                                 Int(~0), ~(1 << sample));
    }
}

void SampleBuffer::write(const Layer& layer, Int owner) {
    for (int sample = 0; sample < samples(); ++sample) {
        assign(layer.covers(sample), depth_[index(layer.packet, sample)], layer.depth[size_t(sample)]);
        assign(layer.covers(sample), owner_[index(layer.packet, sample)], owner);
    }
}

Int SampleBuffer::coverage_of(int packet, Int wanted) const {
    Int coverage = 0;
    for (int sample = 0; sample < samples(); ++sample)
        coverage = coverage | keep(owner(packet, sample) == wanted, Int(1 << sample));
    return coverage;
}

}  // namespace tehon
