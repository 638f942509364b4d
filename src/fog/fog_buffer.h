// The fog's own render target, which may be smaller than the picture: its blur, and its enlargement.
#pragma once

#include <functional>

#include "base/buffer.h"
#include "fog/air.h"

namespace tehon {

class FogBuffer {
public:
    /// Holds the texels that lie over `region` of the picture.
    FogBuffer(const Fog& fog, Vec2i picture_size, const Rect& region);

    /// In the picture's pixels.
    Vec2 center_of(const Vector2<Int>& texel) const;

    /// The pixel that a texel's centre lies in, whose depth it takes.
    Vector2<Int> pixel_under(const Vector2<Int>& texel, bool bottom_origin) const;
    /// The texels that take their depth from these pixels. Those past the region's edge go with the edge.
    Rect texels_over(const Rect& pixels, bool bottom_origin) const;
    void copy_texels(const Rect& texels, const std::function<void(void*, size_t)>& copy);

    void store(const Vector2<Int>& texel, Mask lanes, const FogColor& color, Float view_depth);
    void blur();
    /// Of texels that are equally near in depth, the one in the row that is counted first wins.
    FogColor enlarge(const Vector2<Int>& pixel, Float view_depth, bool bottom_origin) const;

private:
    /// The light and how shadowed it is, then the transmittance and the depth.
    struct Texel {
        Vec4f light, transmittance;
    };

    Int index_of(const Vector2<Int>& texel) const;

    const Fog& fog_;
    Vec2i picture_size_, size_;
    Rect region_, texels_;
    Buffer<Texel> values_;
};

/// The weights of the taps from -radius to radius.
std::vector<float> gaussian_weights(int radius, float sigma);

/// From the four texels' bilinear weights and depths, the weights that they are given at a pixel of depth
/// `depth`.
std::array<Float, 4> upsampling_weights(FogUpsampling mode, std::array<Float, 4> weights,
                                        const std::array<Float, 4>& depths, Float depth);

}  // namespace tehon
