#pragma once

#include "scene/scene.h"
#include "trace/hit.h"

namespace tehon {

/// The colour of the glass that lies in the same place as each hit and is passed along with it, as a film on
/// a pane or a gel on a lamp is. An opaque surface takes only that of thin glass, since a solid may just rest
/// on it. Two faces of one material, back to back, are one sheet.
Vec3 film_tint(const Scene& scene, RayKind kind, const Hit& hit, Mask lanes);

}  // namespace tehon
