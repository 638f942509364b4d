#include "surface/field_effect.h"

namespace tehon {

ClearCoat apply_post_effect(const Kernel& effect, const RaymarchInfo& ray, Mask lanes, Surface& s,
                            const ClearCoat& clear_coat) {
    EffectRecord record{active_lanes(lanes),
                        ray,
                        s.normal,
                        s.color,
                        s.alpha,
                        s.emission,
                        s.lit.specular,
                        s.lit.metallic,
                        s.lit.smoothness,
                        s.lit.occlusion,
                        clear_coat};
    effect.run(std::span(&record, 1));
    s.valid &= !(lanes & (record.active == 0));
    assign(lanes, s.normal, normalize_or(record.normal, s.normal));
    assign(lanes, s.color, record.color);
    assign(lanes, s.alpha, record.alpha);
    assign(lanes, s.emission, record.emission);
    assign(lanes, s.lit.specular, record.specular);
    assign(lanes, s.lit.metallic, record.metallic);
    assign(lanes, s.lit.smoothness, record.smoothness);
    assign(lanes, s.lit.occlusion, record.occlusion);
    return record.clear_coat;
}

RaymarchInfo unmarched_info(const Scene& scene, const Ray& ray, Float distance, const Surface& surface) {
    const Float depth = max(scene.camera.view_depth(surface.position), scene.camera.near);
    return {ray.origin,
            ray.direction,
            surface.normal,
            scene.camera.far,
            {{depth / 2, depth / 2, depth}, depth},
            surface.position,
            0,
            surface.position,
            0,
            distance,
            scene.device_depth(depth)};
}

}  // namespace tehon
