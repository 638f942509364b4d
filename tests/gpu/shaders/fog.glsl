// Volumetric fog in a fixed number of steps: the accumulate model and the physically based stepper.

#include "camera.glsl"
#include "fog_depth.glsl"
#include "lights.glsl"
#include "shadows.glsl"

// Jimenez's interleaved gradient noise. It magnifies rounding, so no operation may be fused.
float gradient_noise(vec2 pixel) {
    precise float noise = fract(52.9829189 * fract(0.06711056 * pixel.x + 0.00583715 * pixel.y));
    return noise;
}

float bayer(ivec2 pixel) {
    const int ranks[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
    return float(ranks[4 * (pixel.y % 4) + pixel.x % 4]) / 16.0;
}

// Where in its step each sample lies, from 0 to 1.
float sample_offset(vec2 window) {
    vec2 pixel = count_rows(window, FOG_SIZE);
    if (FOG_OFFSET == GRADIENT_NOISE) return gradient_noise(pixel);
    if (FOG_OFFSET == BAYER) return bayer(ivec2(pixel));
    return FOG_MODEL == STEPPED ? 0.5 : 0.0;
}

// Runs to the far plane, through walls unless it is stopped. Its "extinction" grows along the ray and dims nothing.
Fog accumulate_fog(vec3 ray, float offset, float surface_distance) {
    float step_length = FAR / dot(ray, FORWARD) / float(FOG_STEPS);
    float extinction = 0.0;
    float weight = 0.0;
    for (int i = 0; i < FOG_STEPS; ++i) {
        vec3 x = CAMERA_POSITION + (float(i) + offset) * step_length * ray;
        if (FOG_STOPS_AT_DEPTH && (float(i) + offset) * step_length >= surface_distance) break;
        extinction += FOG_EXTINCTION;
        weight += visibility(LIGHTS[0], x, NO_TRIANGLE) * extinction * FOG_INTENSITY;
    }
    return Fog(weight * FOG_COLOR, vec3(1.0 - weight));
}

// `mu` is 1 when looking straight at the light.
float henyey_greenstein(float mu, float g) {
    float base = 1.0 + g * g - 2.0 * g * mu;
    return (1.0 - g * g) / (4.0 * PI * base * sqrt(base));
}

// What a light would scatter towards the camera at `x`, if nothing were in its way.
vec3 unshadowed_source(Light light, vec3 x, vec3 ray) {
    Incidence arriving = incidence(light, x);
    return henyey_greenstein(dot(ray, arriving.to_light), FOG_ANISOTROPY) * arriving.irradiance;
}

// Radiance scattered towards the camera at `x`, over the scattering coefficient.
vec3 fog_source(vec3 x, vec3 ray, vec3 main_source) {
    vec3 sum = SH[0];  // the mean ambient radiance
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        vec3 source = i == MAIN_LIGHT_INDEX ? main_source : unshadowed_source(LIGHTS[i], x, ray);
        sum += source * visibility(LIGHTS[i], x, NO_TRIANGLE);
    }
    return sum;
}

// The mean transmittance over a step, (1 - exp(-depth)) / depth; by its series where that cancels.
vec3 mean_transmittance(vec3 depth) {
    vec3 series = 1.0 - depth / 2.0 * (1.0 - depth / 3.0 * (1.0 - depth / 4.0));
    return mix((1.0 - exp(-depth)) / depth, series, lessThan(depth, vec3(0.05)));
}

// Single scattering, with Hillaire's energy-conserving step. Light is not dimmed on its way in.
Fog stepped_fog(vec3 ray, float offset, float surface_distance) {
    float stretch = FOG_STOPS_AT_DEPTH ? FOG_RANGE : min(surface_distance, FOG_RANGE);
    float step_length = stretch / float(FOG_STEPS);
    vec3 optical_depth = (FOG_SCATTERING + FOG_ABSORPTION) * step_length;
    vec3 step_weight = step_length * mean_transmittance(optical_depth);
    // llvmpipe moves nothing out of a loop, so what holds along the ray is worked out here.
    vec3 step_transmittance = exp(-optical_depth);
    vec3 main_source = unshadowed_source(MAIN_LIGHT, CAMERA_POSITION, ray);
    Fog fog = Fog(vec3(0.0), vec3(1.0));
    for (int i = 0; i < FOG_STEPS; ++i) {
        vec3 x = CAMERA_POSITION + (float(i) + offset) * step_length * ray;
        if (FOG_STOPS_AT_DEPTH && (float(i) + offset) * step_length >= surface_distance) break;
        fog.added += fog.transmitted * fog_source(x, ray, main_source);
        fog.transmitted *= step_transmittance;
    }
    fog.added *= FOG_SCATTERING * step_weight;
    return fog;
}

// `window` is the centre of a pixel of the fog buffer.
Fog march_fog(vec2 window) {
    vec3 ray = pixel_ray(window * (SIZE / FOG_SIZE));
    float offset = sample_offset(window);
    float depth = fog_buffer_depth(window);
    float surface_distance = depth < 1.0 ? eye_depth_from_device(depth) / dot(ray, FORWARD) : ENDLESS;
    return FOG_MODEL == STEPPED ? stepped_fog(ray, offset, surface_distance)
                                : accumulate_fog(ray, offset, surface_distance);
}
