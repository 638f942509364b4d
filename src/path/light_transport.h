// What all the threads of the path tracer share.
#pragma once

#include "path/distant_lights.h"
#include "path/local_lights.h"
#include "surface/pbr_inputs.h"
#include "trace/tracer.h"

namespace tehon {

struct LightTransport {
    LightTransport(const Scene& scene, const Tracer& tracer, const SurfaceReader& surfaces,
                   const PbrMaterials& pbr);

    /// Of each ray, the share of light that gets from its far end to its origin.
    void transmittance(std::span<const Ray> rays, bool coherent, std::span<Vec3> shares) const;

    const Scene& scene;
    const Tracer& tracer;
    const SurfaceReader& surfaces;
    const PbrMaterials& pbr;
    std::vector<const Light*> suns;
    SkySampler sky;
    LocalLights local;
    /// By material, after one entry for empty space: absorption, and 1 if it bounds a solid.
    std::vector<Vec4f> interiors{Vec4f{}};
    bool has_solids = false, has_windows = false, has_unlit = false, has_lamps_in_fog = false;
};

}  // namespace tehon
