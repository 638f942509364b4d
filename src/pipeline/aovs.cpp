#include "pipeline/aovs.h"

namespace tehon {
namespace {

AovValues values_of(const Vec3& v) { return {v.x, v.y, v.z, 0}; }

std::vector<std::string> suffixes_of(Aov aov) {
    switch (aov) {
        case Aov::kDepth: return {"Z"};
        case Aov::kNormal: return {"X", "Y", "Z"};
        case Aov::kObject: return {"id"};
        default: return {"R", "G", "B"};
    }
}

}  // namespace

std::vector<std::string> channel_names(Aov aov) {
    std::vector<std::string> names = suffixes_of(aov);
    for (std::string& name : names) name = fmt::format("{}.{}", name_of(aov), name);
    return names;
}

std::vector<std::string> channel_names(const RenderSettings& settings) {
    std::vector<std::string> names = {"R", "G", "B", "A"};
    for (const Aov aov : settings.aovs) std::ranges::copy(channel_names(aov), std::back_inserter(names));
    return names;
}

AovValues aov_values(Aov aov, const Scene& scene, const Fragment& fragment) {
    const Surface& surface = fragment.surface;
    switch (aov) {
        case Aov::kDepth: return {scene.camera.view_depth(surface.position)};
        case Aov::kNormal: return values_of(surface.normal);
        case Aov::kAlbedo: return values_of(surface.color);
        case Aov::kObject: {
            Float id = 0;
            for_each_distinct(surface.part, surface.valid, [&](int part, Mask lanes) {
                assign(lanes, id, float(scene.parts[size_t(part)].object + 1));
            });
            return {id};
        }
        case Aov::kDirect: return values_of(fragment.shaded.direct);
        case Aov::kIndirect: return values_of(fragment.shaded.indirect);
        case Aov::kVariance: break;
    }
    return {};
}

AovValues background_values(Aov aov, const Scene& scene, const Vec3& background) {
    if (aov == Aov::kDepth) return {scene.camera.far};
    return aov == Aov::kDirect ? values_of(background) : AovValues{};
}

}  // namespace tehon
