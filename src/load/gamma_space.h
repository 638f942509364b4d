// A scene is read with linear colours. This turns it into what the shaders of a gamma-space project get.
#pragma once

#include "scene/scene.h"

namespace tehon {

/// Encodes colours, and has textures read as they are stored. Probes stay linear, as they do in Unity.
void move_to_gamma_space(Scene& scene, Cache& cache);

/// Of a scene that is about to be moved. It shares the meshes, the texels and the compiled code.
std::shared_ptr<const Scene> copy_for_paths(const Scene& scene, Cache& cache);

Light in_gamma_space(Light light);

}  // namespace tehon
