// The shading of a mesh at this fragment.

#define VARYING in
#include "material.glsl"
#include "varyings.glsl"

layout(binding = BASE_COLOR_UNIT) uniform sampler2D base_texture;

vec3 shade_fragment(vec3 normal) {
    vec3 base = TEXTURED ? COLOR * texture(base_texture, varyings.uv).rgb : COLOR;
    vec3 x = varyings.position;
    return shade(Surface(base, x, normal, varyings.ambient, x, FIRST_TRIANGLE + gl_PrimitiveID));
}
