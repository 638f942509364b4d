// A scene made ready for as many rays as its settings call for: none, single rays, or whole paths.
#pragma once

#include "base/per_thread.h"
#include "path/path_tracer.h"

namespace tehon {

/// Whether shader mode samples a probe volume.
bool reads_volume(const Scene& scene);
/// Whether shader mode takes some light's shadows by this method.
bool reads_shadows(const Scene& scene, ShadowMethod method);

class TracedScene {
public:
    /// What does not change from one frame to the next comes from the cache.
    TracedScene(const Scene& scene, Cache& cache);

    /// This thread's. There must be a transport.
    PathTracer& paths() const { return path_tracers_.local(*transport); }
    /// Where trouble with fields' true surfaces is counted. Null if fields are marched, as shaders do.
    RootTrouble* true_surfaces() const;

    const Scene& scene;
    const SurfaceReader surfaces;
    const PbrMaterials pbr;
    std::optional<Tracer> tracer;
    /// Null unless paths are followed. In a gamma-space project it is that of the linear scene.
    const LightTransport* transport = nullptr;

private:
    std::unique_ptr<TracedScene> linear_;
    std::optional<LightTransport> own_transport_;
    mutable PerThread<PathTracer> path_tracers_;
};

}  // namespace tehon
