#include "scene/scene.h"

namespace tehon {

size_t Scene::triangle_count() const {
    size_t count = 0;
    for (const Part& part : parts) count += traces_triangles_of(part) ? part.mesh->triangles.size() : 0;
    return count;
}

bool Scene::has_fields() const {
    return std::ranges::any_of(parts, [](const Part& part) { return part.field != nullptr; });
}

Box Scene::bounds() const {
    Box box;
    for (const Part& part : parts) {
        if (part.mesh) box.include(part.mesh->bounds.transformed(part.world_from_object));
    }
    return box;
}

const Light* Scene::main_light() const {
    const Light* brightest = nullptr;
    for (const Light& light : lights) {
        if (light.type != LightType::kDirectional || light.mode == LightMode::kBaked) continue;
        if (brightest == nullptr || max_component(light.intensity) > max_component(brightest->intensity))
            brightest = &light;
    }
    return brightest;
}

}  // namespace tehon
