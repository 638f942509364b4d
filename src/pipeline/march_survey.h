// What a field's march budget costs, against its true surface.
#pragma once

#include "providers/traced_scene.h"

namespace tehon {

/// Over the pixels of the crop that no mesh hides.
struct MarchSurvey {
    std::string object;
    size_t true_pixels = 0;
    size_t holes = 0;     ///< The true surface is there, and the march misses.
    size_t fattened = 0;  ///< The march hits, and nothing is there.
    /// Where both hit.
    double mean_depth_error = 0, max_depth_error = 0, mean_normal_degrees = 0;
    float steepest_slope = 0;
    /// The smallest loop that fills every hole that a longer march can fill.
    int loop_needed = 0;
    size_t unfillable_holes = 0;
};

/// The scene must have a tracer.
std::vector<MarchSurvey> survey_marches(const TracedScene& traced);

}  // namespace tehon
