// Draws the ShadowCaster passes into lights' maps.
#pragma once

#include "pipeline/draw_list.h"
#include "providers/traced_scene.h"
#include "shadows/light_maps.h"

namespace tehon {

class ShadowPass : public std::enable_shared_from_this<ShadowPass> {
public:
    ShadowPass(const TracedScene& traced, Cache& cache);

    std::unique_ptr<LightMaps> maps_of(const Light& light, Cache& cache) const;

private:
    void draw(const Light& light, ShadowMap& map) const;

    const TracedScene& traced_;
    const DrawList casters_;
    const Box bounds_;
};

}  // namespace tehon
