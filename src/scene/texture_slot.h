#pragma once

#include <memory>

#include "base/cache.h"
#include "image/texture.h"

namespace tehon {

/// A surface's two sets of texture coordinates.
struct TextureCoordinates {
    std::array<Vec2, 2> uv;
    std::array<Gradient, 2> gradient;
    bool has_gradients = false;  ///< Rays have none, and read the finest level.
};

struct UvAnimation;

/// A texture as a material uses it.
struct TextureSlot {
    std::shared_ptr<const Texture> texture;
    Sampler sampler;
    int uv_set = 0;
    /// The coordinates read are u * per_u + v * per_v + offset.
    Vec2f per_u{1, 0}, per_v{0, 1}, offset{0, 0};
    std::shared_ptr<const UvAnimation> animation;  ///< Comes before that transform.

    bool operator==(const TextureSlot&) const = default;
    explicit operator bool() const { return texture != nullptr; }

    /// `absent` in every channel if the slot is empty.
    TEHON_INLINE Vec4 sample(const TextureCoordinates& at, float absent = 1) const {
        return texture ? read(at) : Vec4{Vec3(absent), absent};
    }
    /// All that its samples depend on.
    void add_to(CacheKey& key) const {
        key.hold(texture).hold(animation).add(sampler, uv_set, per_u, per_v, offset);
    }

private:
    Vec4 read(const TextureCoordinates& at) const;
};

/// MToon's, at one moment. It is stated in glTF's coordinates, whose v runs down.
struct UvAnimation {
    Vec2f scroll;
    float rotation;
    TextureSlot mask;  ///< Blue.
};

}  // namespace tehon
