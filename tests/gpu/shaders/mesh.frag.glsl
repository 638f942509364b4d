// Shades a mesh.

#define VARYING in
#include "material.glsl"
#include "varyings.glsl"

out vec4 color;

void main() {
    int triangle = FIRST_TRIANGLE + gl_PrimitiveID;
    vec3 x = varyings.position;
    color = vec4(shade(Surface(x, varyings.normal, varyings.ambient, x, triangle)), 1.0);
}
