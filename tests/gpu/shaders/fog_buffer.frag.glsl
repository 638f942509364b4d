// Marches fog into the fog buffer.

#include "fog.glsl"

layout(location = 0) out vec3 added;
layout(location = 1) out vec3 transmitted;

void main() {
    Fog fog = march_fog(gl_FragCoord.xy);
    added = fog.added;
    transmitted = fog.transmitted;
}
