// Places a mesh, or the cube that stands in for a field.

#include "place_vertex.glsl"

void main() { place_vertex(world_position()); }
