// Lays fog over the finished surfaces. Dual-source blending lets each channel be dimmed on its own.

layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 transmitted;

void blend_fog(Fog fog) {
    added = vec4(fog.added, 0.0);
    transmitted = vec4(clamp(fog.transmitted, 0.0, 1.0), 1.0);
}
