#include "workflow/approximations.h"

#include <fnmatch.h>

#include "base/text.h"

namespace tehon {

std::optional<Approximation> approximation_of(const std::string& key) {
    static const std::vector<std::pair<std::string, Approximation>> kPatterns = {
        {"render.msaa", {Term::kCoverage, false}},
        {"shadows.*", {Term::kShadows, false}},
        {"objects.*.march.*", {Term::kSdf, false}},
        {"probes.bands probes.evaluate probes.encoding probes.leak_reduction probes.*_bias probes.noise*",
         {Term::kProbes, false}},
        {"probes.*", {Term::kProbes, true}},
        {"fog.model fog.steps fog.offset* fog.divisor fog.upsampling fog.blur* fog.stop_at_depth "
         "fog.integration fog.dim_light fog.extinction fog.falloff* fog.intensity fog.color fog.blend",
         {Term::kFog, false}},
        {"materials.*.quantize", {{}, false}}};
    for (const auto& [patterns, approximation] : kPatterns) {
        for (const std::string& pattern : split(patterns, ' ')) {
            if (fnmatch(pattern.c_str(), key.c_str(), 0) == 0) return approximation;
        }
    }
    return {};
}

}  // namespace tehon
