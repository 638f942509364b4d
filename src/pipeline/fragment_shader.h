#pragma once

#include "path/path_tracer.h"
#include "pipeline/fragment.h"
#include "pipeline/stage.h"

namespace tehon {

/// Finds the light that reaches fragments, and hands it to their shading models. One for each thread.
class FragmentShader {
public:
    /// Fragments shaded together, so that their shadow rays travel in a batch.
    static constexpr size_t kBatch = 128 / kLanes;

    explicit FragmentShader(const Stage& stage);

    /// `logs` has an entry, which may be null, for each fragment, or is empty.
    void shade(std::span<Fragment> fragments, std::span<PixelLog* const> logs = {});

private:
    void find_lights(std::span<Fragment> fragments);
    void shade_one(Fragment& fragment, std::span<const IncidentLight> lights, PixelLog* log);

    const Stage& stage_;
    std::optional<PathTracer> tracer_;
    std::vector<int> lights_;              ///< Those that shine in real time.
    std::vector<IncidentLight> incident_;  ///< For each fragment, each of those.
    std::vector<ShadowQuery> queries_;
};

}  // namespace tehon
