// What is built once from a scene and shared by every pass. Each part is built only if it is needed.
#pragma once

#include "base/progress.h"
#include "path/light_transport.h"
#include "probes/probe_volume.h"
#include "probes/reflections.h"
#include "shadows/light_maps.h"
#include "shadows/shadow_query.h"

namespace tehon {

class Stage {
public:
    Stage(const Scene& scene, const ProgressCallback& progress);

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
    const bool has_self_lit_objects;
    std::optional<Tracer> tracer;
    const LightTransport* transport = nullptr;
    std::optional<ProbeVolume> probes;
    std::optional<ProbeVolume> unquantized_probes;  ///< Kept only to split the probes' error.

private:
    void prepare_probes(const ProgressCallback& progress);

    bool logs_terms_;
    /// In a gamma-space project, light still travels through the linear scene.
    std::unique_ptr<Stage> linear_;
    std::optional<LightTransport> own_transport_;
    std::vector<std::unique_ptr<LightMaps>> shadow_maps_;
    mutable std::optional<Reflections> reflections_;
    mutable std::once_flag reflections_made_;
};

}  // namespace tehon
