#include "surface/films.h"

namespace tehon {

Vec3 film_tint(const Scene& scene, RayKind kind, const Hit& hit, Mask lanes) {
    Vec3 tints(1);
    for_each_lane(lanes & (hit.coincident > 1), [&](int lane) {
        const std::span<const Crossing> crossings = hit.crossings_of(lane);
        const auto material_of = [&](int instance) {
            return &scene.material_of(scene.instances[size_t(instance)]);
        };
        const Material* met = material_of(hit.instance[lane]);
        // The rays that weigh a veil come to what is under it next.
        if (kind == RayKind::kDeterministic && met->alpha_mode == AlphaMode::kBlend) return;
        Vec3f tint(1);
        for (auto crossing = crossings.begin(); crossing != crossings.end(); ++crossing) {
            const Material* film = material_of(crossing->instance);
            const bool is_the_back = std::any_of(crossings.begin(), crossing, [&](const Crossing& other) {
                return material_of(other.instance) == film && other.front != crossing->front;
            });
            if (film->transmits() && (met->transmits() || !film->is_solid()) && !is_the_back &&
                (crossing->instance != hit.instance[lane] || crossing->triangle != hit.triangle[lane]))
                tint *= film->color.xyz;
        }
        set_lane(tints, lane, tint);
    });
    return tints;
}

}  // namespace tehon
