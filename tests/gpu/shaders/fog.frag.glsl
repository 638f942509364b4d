// Marches and blends fog in one pass.

#include "fog.glsl"
#include "fog_blend.glsl"

void main() { blend_fog(march_fog(gl_FragCoord.xy)); }
