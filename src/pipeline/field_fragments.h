// The fragment shader of a field's proxy: where each march starts, and what becomes of its end.
#pragma once

#include "pipeline/fragment.h"
#include "pipeline/stage.h"
#include "sdf/march.h"

namespace tehon {

/// A packet of camera rays, and where they meet the proxy if there is one.
struct ProxyFragment {
    Mask lanes;
    Ray ray;
    Vec3 position, normal;
    Float scene_depth;  ///< The device depth of what is there already.

    Float depth;  ///< Of the result. `lanes` is cut down to those that hit.
};

/// Where a camera ray meets the proxy, for pixels that are traced rather than rasterised.
ProxyFragment trace_proxy(const Scene& scene, const Part& part, const Ray& ray, Float scene_depth);

/// Marches the field, or finds its true surface, and sets each fragment's surface where it is hit.
void find_field_surfaces(const Stage& stage, int part, std::span<ProxyFragment> proxies,
                         std::span<Fragment> fragments);

}  // namespace tehon
