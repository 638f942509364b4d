// What a shader writes: linear light, or on a canvas the colour that is shown.

vec3 neutral_curve(vec3 x) {
    return (x * (0.2 * x + 0.0696) + 0.00544) / (x * (0.2 * x + 0.29) + 0.0816) - 1.0 / 15.0;
}

vec3 unity_neutral(vec3 x) {
    vec3 white_scale = 1.0 / neutral_curve(vec3(5.3));
    return white_scale * neutral_curve(white_scale * x);
}

// Narkowicz's fit of 2016. It has an exposure built in, which the 0.6 takes out.
vec3 aces_narkowicz(vec3 light) {
    vec3 x = 0.6 * light;
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// From the equations of Khronos's PBR Neutral specification.
vec3 khronos_pbr_neutral(vec3 x) {
    const float fresnel = 0.04, knee = 0.8 - fresnel, desaturation = 0.15;
    float least = min(x.r, min(x.g, x.b));
    x -= least <= 2.0 * fresnel ? least - least * least / (4.0 * fresnel) : fresnel;
    float peak = max(x.r, max(x.g, x.b));
    if (peak <= knee) return x;

    float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), x * new_peak / peak, 1.0 / (desaturation * (peak - new_peak) + 1.0));
}

vec3 tone_map(vec3 x) {
    if (DISPLAY == UNITY_NEUTRAL) return unity_neutral(x);
    if (DISPLAY == ACES_NARKOWICZ) return aces_narkowicz(x);
    return DISPLAY == KHRONOS_PBR_NEUTRAL ? khronos_pbr_neutral(x) : x;
}

vec3 for_target(vec3 light) {
    if (!CANVAS) return light;

    vec3 c = clamp(tone_map(max(EXPOSURE * light, 0.0)), 0.0, 1.0);
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}
