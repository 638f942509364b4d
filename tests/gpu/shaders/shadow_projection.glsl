// From the world to the shadow map of the scene's one light.

const Light SHADOW_LIGHT = LIGHTS[0];

// Half the width of a spot light's frustum, one metre from the light.
float spot_slope() {
    return sqrt(1.0 - SHADOW_LIGHT.cos_outer * SHADOW_LIGHT.cos_outer) / SHADOW_LIGHT.cos_outer;
}

// The frustum just holds the outer cone, ends at the light's range, and is upright unless it looks along y.
vec4 spot_map_from_world(vec3 x) {
    const vec3 forward = SHADOW_LIGHT.direction;
    const float far = SHADOW_LIGHT.range;
    vec3 right = normalize(cross(forward, abs(forward.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0)));
    vec3 offset = x - SHADOW_LIGHT.position;
    vec2 across = vec2(dot(offset, right), dot(offset, cross(right, forward))) / spot_slope();
    float w = dot(offset, forward);
    return vec4(0.5 * (across + w), (w - SHADOW_NEAR) * far / (far - SHADOW_NEAR), w);
}

// Homogeneous texture coordinates and depth, each from 0 to 1.
vec4 atlas_from_world(int tile, vec3 x) {
    if (SHADOW_LIGHT.type == SPOT) return spot_map_from_world(x);
    return vec4(CASCADES[tile].atlas_from_world * vec4(x, 1.0), 1.0);
}

// In metres. For a spot light URP takes half a texel of the far plane.
float shadow_texel_size(int tile) {
    if (SHADOW_LIGHT.type == SPOT) return spot_slope() * SHADOW_LIGHT.range / float(SHADOW_RESOLUTION);
    return 1.0 / (length(transpose(CASCADES[tile].atlas_from_world)[0].xyz) * float(SHADOW_RESOLUTION));
}
