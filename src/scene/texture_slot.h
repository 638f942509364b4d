#pragma once

#include <memory>

#include "image/texture.h"

namespace tehon {

/// A surface's two sets of texture coordinates.
struct TextureCoordinates {
    std::array<Vec2, 2> uv;
    std::array<Gradient, 2> gradient;
    bool has_gradients = false;  ///< Rays have none, and read the finest level.
};

/// A texture as a material uses it.
struct TextureSlot {
    std::shared_ptr<const Texture> texture;
    Sampler sampler;
    int uv_set = 0;
    /// The coordinates read are u * per_u + v * per_v + offset.
    Vec2f per_u{1, 0}, per_v{0, 1}, offset{0, 0};

    bool operator==(const TextureSlot&) const = default;
    explicit operator bool() const { return texture != nullptr; }

    /// `absent` in every channel if the slot is empty.
    Vec4 sample(const TextureCoordinates& at, float absent = 1) const {
        if (!texture) return {Vec3(absent), absent};
        const auto turned = [&](Vec2 v) {
            return Vec2{v.x * per_u.x + v.y * per_v.x, v.x * per_u.y + v.y * per_v.y};
        };
        const Vec2 uv = turned(at.uv[size_t(uv_set)]) + Vec2{offset.x, offset.y};
        if (!at.has_gradients) return texture->sample(sampler, uv);
        const Gradient& gradient = at.gradient[size_t(uv_set)];
        return texture->sample(sampler, uv, Gradient{turned(gradient.dx), turned(gradient.dy)});
    }
};

}  // namespace tehon
