#pragma once

#include "shadows/light_maps.h"
#include "surface/surface_reader.h"

namespace tehon {

/// Draws every caster into each of a light's maps.
void draw_shadow_maps(const SurfaceReader& surfaces, const Light& light, LightMaps& maps);

}  // namespace tehon
