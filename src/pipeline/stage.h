// What is built once from a scene and shared by every pass. Each part is built only if it is needed.
#pragma once

#include "base/progress.h"
#include "path/light_transport.h"
#include "probes/probe_volume.h"
#include "probes/reflections.h"
#include "shadows/shadow_query.h"

namespace tehon {

class Stage {
public:
    Stage(const Scene& scene, const ProgressCallback& progress);

    bool casts_shadows(const Light& light) const;
    /// By the scene's method, or exactly.
    void find_shadows(int light, std::span<ShadowQuery> queries) const;

    const Scene& scene;
    const SurfaceReader surfaces;
    const PbrMaterials pbr;
    std::optional<Tracer> tracer;
    std::optional<LightTransport> transport;
    std::optional<ProbeVolume> probes;
    std::optional<Reflections> reflections;
};

}  // namespace tehon
