// Directional, point and spot lights.

struct Incidence {
    vec3 to_light;  // unit length
    float distance;
    vec3 irradiance;  // on a surface that faces the light
};

float spot_falloff(Light light, vec3 to_light) {
    float width = max(0.001, light.cos_inner - light.cos_outer);
    float ramp = clamp((dot(-to_light, light.direction) - light.cos_outer) / width, 0.0, 1.0);
    return ramp * ramp;
}

float range_falloff(Light light, float squared_distance) {
    if (light.range == 0.0) return 1.0;
    float share = squared_distance / (light.range * light.range);
    return clamp(1.0 - share * share, 0.0, 1.0);
}

Incidence incidence(Light light, vec3 position) {
    if (light.type == DIRECTIONAL) return Incidence(-light.direction, ENDLESS, light.intensity);

    vec3 offset = light.position - position;
    float squared_distance = max(dot(offset, offset), exp2(-14.0));  // finite at the light itself
    float distance = sqrt(squared_distance);
    vec3 to_light = offset / distance;
    float cone = light.type == SPOT ? spot_falloff(light, to_light) : 1.0;
    float window = range_falloff(light, squared_distance);
    return Incidence(to_light, distance, light.intensity * cone * window / squared_distance);
}

// The light colour of a surface shader, which has no 1 / pi of its own.
vec3 shader_color(vec3 irradiance) { return irradiance / PI; }
