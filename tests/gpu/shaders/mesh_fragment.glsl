// The shading of a mesh at this fragment.

#define VARYING in
#include "display.glsl"
#include "material.glsl"
#include "varyings.glsl"

layout(binding = BASE_COLOR_UNIT) uniform sampler2D base_texture;

// An unblended surface writes 1. If its alpha is for coverage, OpenGL puts the 1 in afterwards.
float fragment_alpha(bool blends, bool covers) {
    if (ALPHA < ALPHA_CUTOFF) discard;
    return blends || (covers && MULTISAMPLED) ? ALPHA : 1.0;
}

vec3 shade_fragment(vec3 normal) {
    vec3 base = TEXTURED ? COLOR * texture(base_texture, varyings.uv).rgb : COLOR;
    vec3 x = varyings.position;
    return shade(Surface(base, x, normal, varyings.ambient, x, FIRST_TRIANGLE + gl_PrimitiveID));
}
