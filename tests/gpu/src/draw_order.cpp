#include "draw_order.hpp"

#include <map>
#include <tuple>

namespace gpu {
namespace {

enum class Kind { opaque, cut_out, field, blended };

// Unity's render queues.
constexpr int background_queue = 1000, geometry_queue = 2000, alpha_test_queue = 2450,
              last_opaque_queue = 2500, transparent_queue = 3000;

Kind kind_of(const Object& object) {
    const Material& material = object.material;
    if (material.state.blend) return Kind::blended;
    if (object.field) return Kind::field;
    return material.alpha_cutoff || material.state.alpha_to_coverage ? Kind::cut_out : Kind::opaque;
}

int queue_of(const Object& object) {
    const int queue = object.material.queue;
    if (queue >= background_queue) return queue;
    if (kind_of(object) == Kind::opaque) return geometry_queue + queue;
    return (kind_of(object) == Kind::blended ? transparent_queue : alpha_test_queue) + queue;
}

float centre_depth(const Object& object, const Camera& camera) {
    Box bounds;
    for (const Vertex& vertex : object.mesh.vertices) bounds.add(vertex.position);
    return dot(object.world_from_object.point(bounds.centre()) - camera.position,
               camera.look_at - camera.position);
}

}  // namespace

void sort_for_drawing(Scene& scene) {
    std::multimap<std::tuple<int, Kind, float>, Object> ranked;
    for (Object& object : scene.objects) {
        const int queue = queue_of(object);
        // Unity sorts the later queues by depth alone.
        const Kind kind = queue > last_opaque_queue ? Kind::blended : kind_of(object);
        const bool by_depth = scene.sorts_by_depth && kind == Kind::blended;
        const float nearness = by_depth ? -centre_depth(object, scene.camera) : 0;
        ranked.emplace(std::tuple(queue, kind, nearness), std::move(object));
    }
    scene.objects.clear();
    for (auto& [rank, object] : ranked) scene.objects.push_back(std::move(object));
}

}  // namespace gpu
