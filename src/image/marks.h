// What a golden knows about its own pixels. The renderer writes this and the comparison reads it.
#pragma once

#include "base/names.h"

namespace tehon {

/// Why GPUs that are all correct may differ at a pixel. Where several apply, the last one counts.
enum class Fragility { kInterior, kTexture, kField, kFog, kToon, kShadow, kMarch, kSilhouette };
template <>
inline constexpr auto kNames<Fragility> =
    std::array{"interior", "texture", "field", "fog", "toon", "shadow", "march", "silhouette"};
inline constexpr size_t kFragilities = kNames<Fragility>.size();

inline constexpr const char* kFragileChannel = "marks.fragile";
/// Counts from 1 through the instances of the kInstancesKey metadata; 0 is the background.
inline constexpr const char* kInstanceChannel = "marks.part";

// Metadata. PNG keeps only keys without a colon.
/// A line for each run of instances: the object, a tab and the material; then a tab and their number, if
/// not 1.
inline constexpr const char* kInstancesKey = "tehon_parts";
inline constexpr const char* kObjectsKey = "tehon_objects";
inline constexpr const char* kSettingsKey = "tehon_settings";
inline constexpr const char* kDisplayKey = "tehon_display";
inline constexpr const char* kExposureKey = "tehon_exposure";
/// Set by a reader, if the file says that it holds a cube's faces.
inline constexpr const char* kCubeKey = "cube";
inline constexpr const char *kGpuCube = "gpu", *kOpenExrCube = "openexr";

}  // namespace tehon
