// From a point on a mesh or a field to its colour.

#include "lights.glsl"
#include "probes.glsl"
#include "shadows.glsl"
#include "toon.glsl"

struct Surface {
    vec3 position;
    vec3 normal;  // not renormalised
    vec3 vertex_ambient;
    vec3 shadow_origin;
    int triangle;
};

vec3 direct_light(Light light, Surface surface, vec3 n) {
    Incidence arriving = incidence(light, surface.position);
    float n_dot_l = dot(n, arriving.to_light);
    if (n_dot_l <= 0.0) return vec3(0.0);

    float lit = visibility(light, surface.shadow_origin, surface.triangle);
    return shader_color(arriving.irradiance) * n_dot_l * lit;
}

vec3 lambert(Surface surface) {
    vec3 n = normalize(surface.normal);
    vec3 sum = SH_PER_VERTEX ? surface.vertex_ambient : ambient_probe(n);

    // Mesa does not unroll a loop that holds a march, and so would not fold the light's constants.
    if (LIGHT_COUNT == 1) return COLOR * (sum + direct_light(LIGHTS[0], surface, n));

    for (int i = 0; i < LIGHT_COUNT; ++i) sum += direct_light(LIGHTS[i], surface, n);
    return COLOR * sum;
}

vec3 shade(Surface surface) {
    if (MATERIAL == UNLIT) return COLOR + EMISSION;
    if (MATERIAL == LAMBERT) return lambert(surface) + EMISSION;

    vec3 light_color = shader_color(MAIN_LIGHT.intensity);
    return urp_toon(COLOR, surface.normal, -MAIN_LIGHT.direction, light_color) + EMISSION;
}
