// What a loaded scene was made from.
#pragma once

#include "base/job_identity.h"
#include "load/scene_file/scene_loader.h"

namespace tehon {
/// The resolved settings, the order of things, and each file's hash. A lookup that missed shows in which
/// files were read in its place.
Identity identity_of(const LoadedScene& loaded);
/// The same, and it knows which keys the request left to their defaults. That takes reading the scene's file
/// again.
Identity identity_for_any_build(const LoadedScene& loaded, const SceneRequest& request);

/// The keys that choose how probes are sampled, and how fog is stepped. No bake depends on them.
inline constexpr std::string_view kProbeSamplingKeys =
    "probes.bands probes.evaluate probes.encoding probes.leak_reduction probes.*_bias probes.noise*";
inline constexpr std::string_view kFogSteppingKeys =
    "fog.model fog.steps fog.offset* fog.divisor fog.upsampling fog.blur* fog.stop_at_depth fog.integration "
    "fog.dim_light "
    "fog.extinction fog.falloff* fog.intensity fog.color fog.blend fog.custom.*";

uint64_t identity_of_bake(const LoadedScene& loaded);
}  // namespace tehon
