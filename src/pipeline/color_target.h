// One tile's render target: a colour for each sample, held as the scene's target format holds it.
#pragma once

#include "pipeline/merger.h"
#include "pipeline/tile_image.h"

namespace tehon {

/// What a render target of the scene's format gives back. GPUs round floats toward zero as they write them.
Vec4 stored_in_target(const RenderSettings& settings, const Vec4& color);

class ColorTarget {
public:
    /// The first sample's colours are kept in the image.
    ColorTarget(const Scene& scene, TileImage& image);

    void clear();
    /// Of a cleared target, in linear light.
    Vec3 background(int packet) const;

    /// `samples` has a bit for each.
    void replace(int packet, Int samples, const Vec3& color);
    /// Blends as the pass says. Returns what that came to on the first sample, in linear light.
    Contribution blend(int packet, Int samples, const Pass& pass, const Fragment& fragment);

    /// Leaves each pixel's mean in the image, in linear light.
    void resolve();
    /// Takes the image's pixels back, into every sample.
    void spread();

private:
    ColorPlanes planes_of(int sample);
    /// How many of a packet's samples must be written to change those in `samples`.
    int samples_to_write(int packet, Int samples);
    /// As a fragment shader hands it to this target.
    FragmentColor as_written(const FragmentColor& color) const;
    Vec4 rounded(const Vec4& color) const;
    void convert_canvas(Vec3 (*convert)(const Vec3&));

    const Scene& scene_;
    const RenderSettings& settings_;
    TileImage& image_;
    std::vector<Float> other_samples_;
    /// Until a write tells a packet's samples apart, the first stands for them all.
    std::array<bool, kTilePackets> is_split_{};
};

}  // namespace tehon
