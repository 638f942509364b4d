// Places a mesh in one tile of the shadow map, with URP's bias.

#include "lights.glsl"
#include "mesh_vertex.glsl"
#include "shadow_projection.glsl"

vec3 biased(vec3 x, vec3 n) {
    const float kernel_radius = SHADOW_FILTER == SOFT_MEDIUM ? 2.5 : 1.0;
    vec3 l = incidence(SHADOW_LIGHT, x).to_light;
    float grazing = 1.0 - clamp(dot(n, l), 0.0, 1.0);
    vec3 texels = SHADOW_DEPTH_BIAS * l + SHADOW_NORMAL_BIAS * grazing * n;
    return x - kernel_radius * shadow_texel_size(TILE) * texels;
}

void main() {
    vec4 p = atlas_from_world(TILE, biased(world_position(), world_normal()));
    if (CASCADE_COUNT > 1) p.xy = 2.0 * p.xy - vec2(TILE % 2, TILE / 2);
    if (SHADOW_LIGHT.type == DIRECTIONAL) p.z = max(p.z, 0.0);  // flattened onto the near plane
    gl_Position = vec4(2.0 * p.xyz - p.w, p.w);
}
