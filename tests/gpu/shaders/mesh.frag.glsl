// Shades a mesh. A back face's normal is turned round, as in glTF.

#include "mesh_fragment.glsl"

out vec4 color;

void main() { color = vec4(shade_fragment(gl_FrontFacing ? varyings.normal : -varyings.normal), ALPHA); }
