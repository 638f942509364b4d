#include "workflow/study/approximations.h"

#include "load/scene_file/identity.h"

namespace tehon {
std::optional<Approximation> approximation_of(const std::string& key) {
    static const std::vector<std::pair<std::string_view, Approximation>> kPatterns = {
        {"render.msaa", {Term::kCoverage}},  {"shadows.*", {Term::kShadows}},
        {"objects.*.march.*", {Term::kSdf}}, {"probes.*", {Term::kProbes}},
        {kFogSteppingKeys, {Term::kFog}},    {"materials.*.quantize", {}}};
    for (const auto& [patterns, approximation] : kPatterns) {
        if (matches_any(key, patterns)) return approximation;
    }
    return {};
}
}  // namespace tehon
