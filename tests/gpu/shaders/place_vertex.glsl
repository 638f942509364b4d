// Hands a vertex to the rasteriser.

#define VARYING out
#include "camera.glsl"
#include "mesh_vertex.glsl"
#include "probes.glsl"
#include "varyings.glsl"

invariant gl_Position;  // the prepass must find the same depths

void place_vertex(vec3 x) {
    varyings.position = x;
    varyings.normal = world_normal();
    varyings.ambient = ambient_probe(varyings.normal);
    varyings.uv = uv * TILING + UV_OFFSET;
    gl_Position = clip_from_world(x);
}
