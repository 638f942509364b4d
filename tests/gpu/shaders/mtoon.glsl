// The terms of VRMC_materials_mtoon 1.0, with UniVRM's rules for shadows and further lights.

#include "probes.glsl"

// 0 in the shade, 1 in the light.
float mtoon_shading(MToon m, float n_dot_l) {
    float x = n_dot_l + m.shading_shift;
    float half_width = 1.0 - m.shading_toony;
    if (half_width <= 0.0) return float(x > 0.0);
    return clamp((x + half_width) / (2.0 * half_width), 0.0, 1.0);
}

vec3 mtoon_main_light(MToon m, vec3 base, float n_dot_l, vec3 light_color, float lit) {
    return mix(m.shade_color, base, mtoon_shading(m, n_dot_l) * lit) * light_color;
}

vec3 mtoon_further_light(MToon m, vec3 base, float n_dot_l, vec3 light_color, float lit) {
    float weight = 0.5 * lit * (1.0 + min(n_dot_l, 0.0));
    return mix(m.shade_color, base, mtoon_shading(m, n_dot_l)) * light_color * weight;
}

vec3 mtoon_global_illumination(MToon m, vec3 base, vec3 ambient) {
    const vec3 up = vec3(0.0, 1.0, 0.0);
    return base * mix(ambient, 0.5 * (ambient_probe(up) + ambient_probe(-up)), m.gi_equalization);
}

vec3 mtoon_rim(MToon m, float n_dot_v, vec3 lighting) {
    float fresnel = pow(clamp(1.0 - n_dot_v + m.rim_lift, 0.0, 1.0), max(m.rim_power, 0.00001));
    return fresnel * m.rim_color * mix(vec3(1.0), lighting, m.rim_lighting_mix);
}
