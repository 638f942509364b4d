// Counts of the work that would cost a GPU its time.
#pragma once

#include <array>
#include <cstdint>

#include "base/names.h"

namespace tehon {

enum class Cost {
    kFieldEvaluations,
    kFogSteps,
    kProbeFetches,
    kShadowLookups,
    kTextureFetches,
    kBytesStored
};
template <>
inline constexpr auto kNames<Cost> = std::array{"field_evaluations", "fog_steps",       "probe_fetches",
                                                "shadow_lookups",    "texture_fetches", "bytes_stored"};

using Costs = std::array<uint64_t, kNames<Cost>.size()>;

void add_cost(Cost cost, uint64_t amount);

/// While one exists, nothing is counted: a bake is no part of what a frame costs.
class Uncounted {
public:
    Uncounted();
    ~Uncounted();

private:
    Costs before_;
};

/// Since this thread began.
Costs costs_of_thread();

/// Since the process began, over all its threads.
Costs costs_so_far();

}  // namespace tehon
