#include "culling.hpp"

#include <algorithm>

namespace gpu {

Frustum view_frustum(const Camera& camera, Size picture) {
    const Vec3 forward = normalize(camera.look_at - camera.position);
    const Vec3 right = normalize(cross(forward, camera.up));
    const Vec3 up = cross(right, forward);
    const float slope_y = std::tan(radians(camera.fov_y_degrees) / 2);
    const float slope_x = slope_y * picture.width / picture.height;
    Frustum frustum{{-1 * forward, camera.far + dot(forward, camera.position)}};
    for (const Vec3 normal : {slope_x * forward + right, slope_x * forward - right, slope_y * forward + up,
                              slope_y * forward - up})
        frustum.push_back({normal, -dot(normal, camera.position)});
    return frustum;
}

Frustum caster_frustum(const Shadows& shadows, int tile) {
    if (shadows.cascades.empty()) return {};
    constexpr float widest_kernel = 2.5F;
    const float margin =
        widest_kernel * (std::abs(shadows.depth_bias) + std::abs(shadows.normal_bias)) / shadows.resolution;
    const float width = shadows.cascades.size() > 1 ? 0.5F : 1;
    const int column = tile % 2, row = tile / 2;
    const Transform& atlas_from_world = shadows.cascades[tile].atlas_from_world;
    const auto [u, v, depth] = atlas_from_world.rows();
    const float u0 = atlas_from_world.origin.x - width * column, v0 = atlas_from_world.origin.y - width * row;
    return {{u, u0 + margin}, {v, v0 + margin}, {-1 * u, width - u0 + margin}, {-1 * v, width - v0 + margin}};
}

bool may_touch(const Frustum& frustum, const Box& box) {
    return std::ranges::all_of(frustum, [&](const HalfSpace& side) {
        const Vec3 n = side.normal;
        const Vec3 deepest{n.x > 0 ? box.high.x : box.low.x, n.y > 0 ? box.high.y : box.low.y,
                           n.z > 0 ? box.high.z : box.low.z};
        return dot(n, deepest) + side.offset >= 0;
    });
}

}  // namespace gpu
