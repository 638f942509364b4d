#include "pipeline/aovs.h"

namespace tehon {
namespace {

AovValues values_of(const Vec3& v) { return {v.x, v.y, v.z, 0}; }

std::vector<std::string> suffixes_of(Aov aov) {
    switch (aov) {
        case Aov::kDepth:
        case Aov::kDeviceDepth: return {"Z"};
        case Aov::kNormal:
        case Aov::kObjectNormal: return {"X", "Y", "Z"};
        case Aov::kObject: return {"id"};
        case Aov::kUv: return {"U", "V"};
        case Aov::kAlbedo:
        case Aov::kDirect:
        case Aov::kIndirect:
        case Aov::kVariance:
        case Aov::kIrradiance:
        case Aov::kFogLight:
        case Aov::kFogTransmittance:
        case Aov::kTruncationError:
        case Aov::kInterpolationError:
        case Aov::kQuantizationError:
        case Aov::kRim: return {"R", "G", "B"};
        default:
            return (aov >= Aov::kGBufferA && aov <= Aov::kGBufferE) || aov == Aov::kFogBuffer
                       ? std::vector<std::string>{"R", "G", "B", "A"}
                       : std::vector<std::string>{"Y"};
    }
}

/// A model's own note of a term overrides the general one for the same light, since it comes later.
AovValues logged_values(Aov aov, const TermLog& log) {
    AovValues values{};
    const TermLog::Entry* first = nullptr;
    for (const TermLog::Entry& entry : log.entries) {
        if (entry.name != kNames<Aov>[size_t(aov)]) continue;
        if (first == nullptr && !entry.light.empty()) first = &entry;
        if (!entry.light.empty() && entry.light != first->light) continue;
        for (size_t i = 0; i < entry.values.size(); ++i) assign(entry.lanes, values[i], entry.values[i]);
    }
    return values;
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
    const auto by_instance = [&](const auto& value_of) {
        Vec3 values(0);
        for_each_distinct(surface.instance, surface.valid, [&](int instance, Mask lanes) {
            assign(lanes, values, value_of(scene.instances[size_t(instance)]));
        });
        return values_of(values);
    };
    switch (aov) {
        case Aov::kDepth: return {scene.camera.view_depth(surface.position)};
        case Aov::kDeviceDepth: return {scene.device_depth(scene.camera.view_depth(surface.position))};
        case Aov::kNormal: return values_of(surface.normal);
        case Aov::kObjectNormal:
            return by_instance([&](const Instance& instance) {
                return normalize(
                    Affine(normal_matrix(inverse(instance.world_from_object()))).vector(surface.normal));
            });
        case Aov::kAlbedo: return values_of(surface.color);
        case Aov::kObject:
            return by_instance([](const Instance& instance) { return Vec3(float(instance.object() + 1)); });
        case Aov::kUv: return {surface.coordinates.uv[0].x, surface.coordinates.uv[0].y};
        case Aov::kDirect: return values_of(fragment.color.direct);
        case Aov::kIndirect: return values_of(fragment.color.indirect);
        default: return logged_values(aov, fragment.log);
    }
}

AovValues background_values(Aov aov, const Scene& scene, const Vec3& background) {
    if (aov == Aov::kDepth) return {scene.camera.far};
    if (aov == Aov::kDeviceDepth) return {scene.device_depth(scene.camera.far)};
    return aov == Aov::kDirect ? values_of(background) : AovValues{};
}

}  // namespace tehon
