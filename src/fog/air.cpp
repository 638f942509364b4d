#include "fog/air.h"

#include "math/dither.h"

namespace tehon {

Float offset_in_step(const Fog& fog, const Vector2<Int>& pixel, float without_noise) {
    const Vec2 center{to_float(pixel.x) + 0.5f, to_float(pixel.y) + 0.5f};
    switch (fog.offset) {
        case FogOffset::kGradientNoise: {
            const float shift = 5.588238f * float(fog.offset_frame % 64);
            return interleaved_gradient_noise(center + Vec2{shift, shift});
        }
        case FogOffset::kBayer: return bayer_offset(pixel);
        case FogOffset::kTexture: {
            const Texture& tile = *fog.offset_texture.texture;
            return saturate(tile.sample({.magnify = Filter::kPoint},
                                        {center.x / float(tile.width()), -center.y / float(tile.height())})
                                .xyz.x);
        }
        case FogOffset::kNone: break;
    }
    return without_noise;
}

}  // namespace tehon
