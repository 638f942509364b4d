// Draws the ShadowCaster passes into lights' maps.
#pragma once

#include "pipeline/draw_list.h"
#include "providers/traced_scene.h"
#include "shadows/light_maps.h"

namespace tehon {

/// A map is drawn when it is first read, and is kept for later frames that have the same casters.
class ShadowPass {
public:
    ShadowPass(const TracedScene& traced, Cache& cache);

    /// This must outlive them.
    std::unique_ptr<LightMaps> maps_of(const Light& light, Cache& cache) const;

private:
    ShadowMap draw(const Light& light, const MapPlacement& placement) const;

    const TracedScene& traced_;
    const DrawList casters_;
    const Box bounds_;
    /// The cache holds one of these for each set of casters, so its address stands for them.
    const std::shared_ptr<const void> casters_token_;
};

}  // namespace tehon
