// URP's shadow map lookup: cascades, filters and the fade.

#include "shadow_projection.glsl"

layout(binding = SHADOW_MAP_UNIT) uniform sampler2DShadow shadow_map;

// The first cascade whose sphere holds `x`, or -1.
int cascade_at(vec3 x) {
    if (CASCADE_COUNT <= 1) return 0;
    for (int i = 0; i < CASCADE_COUNT; ++i) {
        vec4 sphere = CASCADES[i].sphere;
        if (dot(x - sphere.xyz, x - sphere.xyz) < sphere.w * sphere.w) return i;
    }
    return -1;
}

// The integral of 0.16 * max(0, 2.5 - |t|) from 0 to x.
vec2 tent_integral(vec2 x) {
    x = clamp(x, -2.5, 2.5);
    return 0.16 * x * (2.5 - 0.5 * abs(x));
}

float soft_medium(vec3 p) {
    vec2 centre = p.xy * float(SHADOW_RESOLUTION);
    vec2 first = floor(centre - 2.5);
    float sum = 0.0;
    for (int i = 0; i < 36; ++i) {
        vec2 corner = first + vec2(i % 6, i / 6);
        vec2 weight = tent_integral(corner + 1.0 - centre) - tent_integral(corner - centre);
        vec2 texel = (corner + 0.5) / float(SHADOW_RESOLUTION);
        sum += weight.x * weight.y * textureLod(shadow_map, vec3(texel, p.z), 0.0);
    }
    return sum;
}

float map_visibility(vec3 x) {
    int tile = cascade_at(x);
    if (tile < 0) return 1.0;

    vec4 projected = atlas_from_world(tile, x);
    vec3 p = projected.xyz / projected.w;
    if (p.z <= 0.0 || p.z >= 1.0) return 1.0;
    return SHADOW_FILTER == SOFT_MEDIUM ? soft_medium(p) : textureLod(shadow_map, p, 0.0);
}

// 0 where shadows are whole, 1 at the shadow distance.
float shadow_fade(vec3 x) {
    const float end = min(SHADOW_DISTANCE, FAR) * min(SHADOW_DISTANCE, FAR);
    const float start = (1.0 - SHADOW_BORDER) * (1.0 - SHADOW_BORDER) * end;
    float squared_distance = dot(x - CAMERA_POSITION, x - CAMERA_POSITION);
    if (SHADOW_BORDER < 0.0001) return clamp(1000.0 * (squared_distance - end), 0.0, 1.0);
    return clamp((squared_distance - start) / (end - start), 0.0, 1.0);
}
