// Shades a mesh. A back face's normal is turned round, as in glTF.

#include "mesh_fragment.glsl"

out vec4 color;

void main() {
    vec3 light = shade_fragment(gl_FrontFacing ? varyings.normal : -varyings.normal);
    color = vec4(for_target(light), fragment_alpha(SURFACE_BLENDS, SURFACE_COVERS));
}
