#include "batching.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace gpu {
namespace {

constexpr int shortest_batch = 16;  // fewer objects cost little, and test the vertex shader's transforms

bool can_share_a_draw(const Object& a, const Object& b) {
    return !a.field && !b.field && !a.material.outline && a.material.name == b.material.name &&
           a.shadows_only == b.shadows_only;
}

void append(Mesh& batch, const Object& object) {
    const Transform& world_from_object = object.world_from_object;
    const auto [x, y, z] = inverse(world_from_object).rows();
    const Transform inverse_transpose{x, y, z};
    const std::uint32_t first = batch.vertices.size();
    for (const auto& [position, normal, uv] : object.mesh.vertices)
        batch.vertices.push_back(
            {world_from_object.point(position), normalize(inverse_transpose.vector(normal)), uv});

    const bool mirrored = world_from_object.determinant() < 0;
    for (std::size_t i = 0; i < object.mesh.indices.size(); i += 3) {
        for (const int corner : {0, mirrored ? 2 : 1, mirrored ? 1 : 2})
            batch.indices.push_back(first + object.mesh.indices[i + corner]);
    }
}

Object merged(std::span<const Object> run) {
    Object batch;
    batch.material = run.front().material;
    batch.shadows_only = run.front().shadows_only;
    for (const Object& object : run) {
        if (!batch.mesh.indices.empty()) batch.seams.push_back(batch.mesh.indices.size());
        append(batch.mesh, object);
    }
    return batch;
}

}  // namespace

void batch_objects(Scene& scene) {
    if (has_shadow_rays(scene)) return;  // they need gl_PrimitiveID, which restarts after a culled part
    std::vector<Object> objects;
    for (auto start = scene.objects.begin(); start != scene.objects.end();) {
        const auto end = std::find_if_not(start + 1, scene.objects.end(),
                                          [&](const Object& next) { return can_share_a_draw(*start, next); });
        if (end - start >= shortest_batch) {
            objects.push_back(merged({start, end}));
        } else {
            std::move(start, end, std::back_inserter(objects));
        }
        start = end;
    }
    scene.objects = std::move(objects);
}

}  // namespace gpu
