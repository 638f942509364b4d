#pragma once

#include "scene/scene.h"

namespace tehon {

/// Adds a hull after each instance whose material has an outline: the mesh with each vertex pushed out, and
/// turned inside out so that only its far side is drawn. It keeps the surface's normals to be lit by.
void add_outlines(Scene& scene, Cache& cache);

}  // namespace tehon
