// Places a mesh, or the cube that stands in for a field.

#define VARYING out
#include "camera.glsl"
#include "probes.glsl"
#include "varyings.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

void main() {
    varyings.position = WORLD_FROM_OBJECT * vec4(position, 1.0);
    varyings.normal = normalize(transpose(mat3(OBJECT_FROM_WORLD)) * normal);
    varyings.ambient = ambient_probe(varyings.normal);
    gl_Position = clip_from_world(varyings.position);
}
