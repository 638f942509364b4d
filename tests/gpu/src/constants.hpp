#pragma once

#include <string>

#include "scene.hpp"

// The scene as GLSL constants. The driver folds them, which leaves each shader only the work of its scene.
namespace gpu {

/// The camera, the lights, the shadows, the ambient probe and the fog.
std::string scene_constants(const Scene& scene, int shadow_triangles);

/// The object being drawn. `first_triangle` is its place among the triangles that cast shadows.
std::string object_constants(const Object& object, int first_triangle);

/// The tile of the shadow map that is being drawn.
std::string tile_constants(int tile);

/// The one field that a shader can march: the one being drawn, or the one that casts shadows.
std::string field_constants(const Field& field, const Transform& world_from_field, bool casts_shadows);

/// The Shadertoy inputs that a field's own source can read.
std::string shadertoy_constants(const Scene& scene);

}  // namespace gpu
