#include "trace/shared_meshes.h"

#include <unordered_map>

namespace tehon {
namespace {

/// Copies of a mesh trace faster than instances of it, and are used up to this many triangles.
constexpr size_t kMostCopiedTriangles = 300'000;

/// A mesh whose copies add up to no more than this is always copied, since a copy has less rounding.
constexpr size_t kFewTriangles = 1024;

}  // namespace

SharedMeshes::SharedMeshes(const Scene& scene) {
    std::unordered_map<const Mesh*, size_t> repeats;
    size_t repeated_triangles = 0;
    for (const Instance& instance : scene.instances) {
        if (!scene.traces_triangles_of(instance)) continue;
        const auto [entry, is_first] = repeats.try_emplace(instance.mesh(), 0);
        const size_t added = is_first ? 0 : instance.mesh()->triangles.size();
        entry->second += added;
        repeated_triangles += added;
    }
    for (const auto& [mesh, repeated] : repeats) {
        if (repeated_triangles > kMostCopiedTriangles && repeated > kFewTriangles) meshes_.insert(mesh);
    }
}

float SharedMeshes::placement_error(const Instance& instance, const Matrix& world_from_object) const {
    if (!meshes_.contains(instance.mesh()) || world_from_object.determinant() == 0) return 0;
    return instance.mesh()->bounds.reach() * float(max_component(world_from_object.scale()));
}

}  // namespace tehon
