// The layers that can be written beside the colour.
#pragma once

#include "pipeline/fragment.h"

namespace tehon {

std::vector<std::string> channel_names(Aov aov);
/// R, G, B, A and then those of each AOV.
std::vector<std::string> channel_names(const RenderSettings& settings);

/// A sum of light, to be averaged over samples like the colour, rather than a fact about the surface at
/// the pixel's centre.
constexpr bool is_radiometric(Aov aov) {
    return aov == Aov::kDirect || aov == Aov::kIndirect || aov == Aov::kVariance;
}
/// Written for every march, whether or not it hits.
constexpr bool is_of_march(Aov aov) {
    return aov == Aov::kLoop || aov == Aov::kLastDistance || aov == Aov::kMarchEnd;
}

/// A term that the shading writes down under the AOV's own name. Of several lights, the first counts.
constexpr bool is_logged(Aov aov) { return aov >= kFirstShaderAov && aov < Aov::kLoop; }

inline bool logs_terms(const RenderSettings& settings) {
    return settings.inspects || std::ranges::any_of(settings.aovs, is_logged);
}

/// As many values as the AOV has channels.
using AovValues = std::array<Float, 4>;
AovValues aov_values(Aov aov, const Scene& scene, const Fragment& fragment);
AovValues background_values(Aov aov, const Scene& scene, const Vec3& background);

}  // namespace tehon
