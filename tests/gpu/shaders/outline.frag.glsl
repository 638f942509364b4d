// Colours the back faces of an inverted hull, which keep the mesh's outward normals.

#include "mesh_fragment.glsl"

out vec4 color;

void main() {
    vec3 lighting = mix(vec3(1.0), shade_fragment(varyings.normal), OUTLINE.lighting_mix);
    color = vec4(for_target(OUTLINE.color * lighting), fragment_alpha(OUTLINE_BLENDS, OUTLINE_COVERS));
}
