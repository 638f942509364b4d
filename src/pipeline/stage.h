// What is built once from a scene and shared by every pass. Each part is built only if it is needed.
#pragma once

#include "bake/baker.h"
#include "path/light_transport.h"
#include "probes/probe_volume.h"
#include "probes/reflections.h"
#include "shading/shader_traits.h"
#include "shadows/light_maps.h"
#include "shadows/shadow_query.h"

namespace tehon {

class Stage {
public:
    /// What does not change from one frame to the next comes from the cache. A bake is saved through the
    /// store.
    Stage(const Scene& scene, Cache& cache, TaskStore& store, const ProgressCallback& progress);

    bool casts_shadows(const Light& light) const;
    /// By the scene's method, or exactly. The light's shadow strength is allowed for, and the fade is not.
    void find_shadows(int light, std::span<ShadowQuery> queries) const;
    /// Null unless that light's shadows come from maps.
    const LightMaps* maps_of(int light) const {
        return shadow_maps_.empty() ? nullptr : shadow_maps_[size_t(light)].get();
    }

    const Reflections& reflections() const;
    /// Whether fragments must write down their terms.
    bool logs_terms() const { return logs_terms_; }

    const Scene& scene;
    const SurfaceReader surfaces;
    const PbrMaterials pbr;
    const std::vector<ShaderTraits> traits;  ///< By material.
    const bool has_vertex_work;
    const bool has_self_lit_objects;
    std::optional<Tracer> tracer;
    const LightTransport* transport = nullptr;
    std::optional<ProbeVolume> probes;
    std::optional<ProbeVolume> unquantized_probes;  ///< Kept only to split the probes' error.

    AlbedoTables lobe_albedos;  ///< For exact reflections.

    double bake_seconds = 0;
    /// Pixels or samples: all that were shaded, and those whose surface looked for a probe outside the
    /// volume.
    mutable std::atomic<size_t> points_shaded = 0, points_outside_volume = 0;

private:
    std::shared_ptr<const ProbeData> bake(TaskStore& store, const ProgressCallback& progress);
    void prepare_probes(std::shared_ptr<const ProbeData> data);

    Cache& cache_;
    std::optional<ProbeBake> bake_;  ///< Kept, so that later checkpoints hold it too.

    bool logs_terms_;
    /// In a gamma-space project, light still travels through the linear scene.
    std::unique_ptr<Stage> linear_;
    std::optional<LightTransport> own_transport_;
    std::vector<std::unique_ptr<LightMaps>> shadow_maps_;
    mutable std::shared_ptr<const Reflections> reflections_;
    mutable std::once_flag reflections_made_;
};

}  // namespace tehon
