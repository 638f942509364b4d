// The answer to each term that a shader asks for: approximate or exact, chosen once for a frame.
#pragma once

#include "pipeline/shadow_pass.h"
#include "providers/baked_light.h"
#include "providers/fog_provider.h"
#include "providers/reflection_provider.h"

namespace tehon {

class Providers {
public:
    /// What does not change from one frame to the next comes from the cache. A bake is saved through the
    /// store.
    Providers(const TracedScene& traced, Cache& cache, TaskStore& store, const ProgressCallback& progress);

    const IrradianceProvider& irradiance() const { return *irradiance_; }

    const TracedScene& traced;
    const BakedLight baked;
    /// By light; null for one that casts none.
    std::vector<std::unique_ptr<ShadowProvider>> shadows;
    std::unique_ptr<ReflectionProvider> reflections;
    std::unique_ptr<FogProvider> fog;  ///< Null if the scene has none.

private:
    void choose_shadows(Cache& cache);

    std::optional<ShadowPass> shadow_pass_;
    std::unique_ptr<IrradianceProvider> exact_irradiance_;
    const IrradianceProvider* irradiance_ = &baked;
};

}  // namespace tehon
