// From a point on a mesh or a field to its colour.

#include "lights.glsl"
#include "mtoon.glsl"
#include "probe_volume.glsl"
#include "probes.glsl"
#include "shadows.glsl"
#include "toon.glsl"

struct Surface {
    vec3 base_color;
    vec3 position;
    vec3 normal;  // not renormalised
    vec3 vertex_ambient;
    vec3 shadow_origin;
    int triangle;
};

vec3 ambient_light(Surface surface, vec3 n) {
    if (BRICK_COUNT > 0) return probe_volume(surface.position, n);
    return SH_PER_VERTEX ? surface.vertex_ambient : ambient_probe(n);
}

float surface_visibility(Light light, Surface surface) {
    float lit = visibility(light, surface.shadow_origin, surface.triangle);
    return SHADOW_METHOD == SHADOW_MAP ? mix(lit, 1.0, shadow_fade(surface.position)) : lit;
}

vec3 direct_light(Light light, Surface surface, vec3 n) {
    Incidence arriving = incidence(light, surface.position);
    float n_dot_l = dot(n, arriving.to_light);
    if (n_dot_l <= 0.0) return vec3(0.0);

    return shader_color(arriving.irradiance) * n_dot_l * surface_visibility(light, surface);
}

vec3 lambert(Surface surface) {
    vec3 n = normalize(surface.normal);
    vec3 sum = ambient_light(surface, n);

    // Mesa does not unroll a loop that holds a march, and so would not fold the light's constants.
    if (LIGHT_COUNT == 1) return surface.base_color * (sum + direct_light(LIGHTS[0], surface, n));

    for (int i = 0; i < LIGHT_COUNT; ++i) sum += direct_light(LIGHTS[i], surface, n);
    return surface.base_color * sum;
}

vec3 mtoon(Surface surface) {
    const MToon m = MTOON_FACTORS;
    vec3 base = surface.base_color;
    vec3 n = normalize(surface.normal);
    vec3 ambient = ambient_light(surface, n);
    vec3 sum = mtoon_global_illumination(m, base, ambient);
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        Incidence arriving = incidence(LIGHTS[i], surface.position);
        float n_dot_l = dot(n, arriving.to_light);
        vec3 light_color = shader_color(arriving.irradiance);
        float lit = surface_visibility(LIGHTS[i], surface);
        sum += i == MAIN_LIGHT_INDEX ? mtoon_main_light(m, base, n_dot_l, light_color, lit)
                                     : mtoon_further_light(m, base, n_dot_l, light_color, lit);
    }
    float n_dot_v = dot(n, normalize(CAMERA_POSITION - surface.position));
    return sum + mtoon_rim(m, n_dot_v, shader_color(MAIN_LIGHT.intensity) + ambient);
}

vec3 shade(Surface surface) {
    if (MATERIAL == UNLIT) return surface.base_color + EMISSION;
    if (MATERIAL == LAMBERT) return lambert(surface) + EMISSION;
    if (MATERIAL == MTOON) return mtoon(surface) + EMISSION;

    vec3 light_color = shader_color(MAIN_LIGHT.intensity);
    return urp_toon(surface.base_color, surface.normal, -MAIN_LIGHT.direction, light_color) + EMISSION;
}
