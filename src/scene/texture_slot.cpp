#include "scene/texture_slot.h"

#include "math/elementary.h"

namespace tehon {

Vec4 TextureSlot::read(const TextureCoordinates& at) const {
    Vec2 uv = at.uv[size_t(uv_set)];
    Gradient gradient = at.gradient[size_t(uv_set)];
    if (animation) {
        const Float amount = animation->mask.sample(at).xyz.z;
        const Float c = cos(amount * animation->rotation), s = sin(amount * animation->rotation);
        const auto spun = [&](Vec2 v) { return Vec2{v.x * c - v.y * s, v.x * s + v.y * c}; };
        uv = spun(uv - Vec2{0.5f, 0.5f}) +
             Vec2{0.5f + amount * animation->scroll.x, 0.5f - amount * animation->scroll.y};
        gradient = {spun(gradient.dx), spun(gradient.dy)};
    }
    const auto turned = [&](Vec2 v) {
        return Vec2{v.x * per_u.x + v.y * per_v.x, v.x * per_u.y + v.y * per_v.y};
    };
    uv = turned(uv) + Vec2{offset.x, offset.y};
    return at.has_gradients ? texture->sample(sampler, uv, Gradient{turned(gradient.dx), turned(gradient.dy)})
                            : texture->sample(sampler, uv);
}

}  // namespace tehon
