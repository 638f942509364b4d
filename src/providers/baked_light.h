// The light that an engine keeps from its bake: lightmaps, objects' own probes, a volume, and the ambient
// probe.
#pragma once

#include <atomic>

#include "bake/baker.h"
#include "probes/probe_volume.h"
#include "providers/irradiance_provider.h"
#include "providers/traced_scene.h"

namespace tehon {

struct ProbeQuery {
    Vec3 position, normal, view;
    Int instance;
    Mask lanes;
    const Pixels* pixel;  ///< For the sampling noise; null at a vertex.

    static ProbeQuery at(const SeenPoint& point, const Vec3& normal) {
        const Surface& s = point.surface;
        return {s.position, normal, point.view, s.instance, s.valid, &point.pixel};
    }
};

struct ProbeLight : IrradianceProvider::Light {
    Vec4 occlusion;
};

class BakedLight final : public IrradianceProvider {
public:
    /// Bakes the volume if the scene asks for that and the cache lacks it. The bake is saved through the
    /// store.
    BakedLight(const TracedScene& traced, Cache& cache, TaskStore& store, const ProgressCallback& progress);

    Light on_surface(const SeenPoint& point, const Vec3& normal) const override;
    Mask comes_from_one_probe(const Surface& surface) const override;
    Vec3 in_air(const Vec3& position, Mask lanes, UInt stream) const override;
    bool varies_in_air() const override { return volume.has_value(); }

    /// There must be a volume.
    ProbeCube locate(const ProbeQuery& query) const;
    /// `in_place` stands in for the volume, and has the same bricks.
    ProbeLight sample_probes(const ProbeQuery& query, const ProbeVolume* in_place = nullptr) const;
    /// Without a volume, "mixed" leaves the constant and linear terms to the pixel. These are they.
    Vec3 linear_bands(Int instance, Mask lanes, const Vec3& normal) const;
    Mask has_lightmap(const Surface& surface) const;
    /// Replaces the probes' occlusion with the shadow mask, where an object has one.
    void apply_shadow_masks(const Surface& surface, Vec4& occlusion) const;

    std::optional<ProbeVolume> volume;
    std::optional<ProbeVolume> unquantized_volume;  ///< Kept only to split the probes' error.
    double bake_seconds = 0;
    /// Pixels or samples: all that were shaded, and those whose surface looked for a probe outside the
    /// volume.
    mutable std::atomic<size_t> points_shaded = 0, points_outside_volume = 0;

private:
    void prepare_volume(std::shared_ptr<const ProbeData> data, Cache& cache);
    ProbeLight sample_volume(const ProbeVolume& from, const ProbeQuery& query) const;
    /// Calls `visit(object, lanes)` for the objects that bring baked lighting of their own.
    template <class Visit>
    void for_each_self_lit(Int instance, Mask lanes, Visit&& visit) const;

    const Scene& scene_;
    const bool has_self_lit_objects_;
    std::optional<ProbeBake> bake_;  ///< Kept, so that later checkpoints hold it too.
};

}  // namespace tehon
