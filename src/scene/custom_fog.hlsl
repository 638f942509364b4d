// What a fog integrator can ask for, in what HLSL and GLSL have in common. The numbers are those of CustomFogRecord and FogService.

struct FogRay {
    float3 origin;
    float3 direction;
    // The stretch that lies in the medium and in front of the surface.
    float enter;
    float leave;
    float hitDistance;
    // From 0 to 1, by the scene's fog.offset.
    float offset;
    float2 pixel;
    int steps;
};

struct FogMedium {
    float3 scattering;
    float3 extinction;
};

struct FogLight {
    float3 direction;
    float3 irradiance;
    float distance;
};

struct FogResult {
    float3 light;
    float3 transmittance;
};

uniform int tehon_steps;
uniform int tehon_lights;
uniform float3 tehon_scattering;
uniform float3 tehon_extinction;

float4 tehon_ask(int service, float3 position, float argument) {
    tehon_io[19] = 1.0;
    tehon_store3(20, position);
    tehon_io[23] = argument;
    tehon_service[0] = service;
    return tehon_load4(24);
}

FogMedium GetFogMedium(float3 position) {
    float density = tehon_ask(1, position, 0.0).x;
    FogMedium medium;
    medium.scattering = tehon_scattering * density;
    medium.extinction = tehon_extinction * density;
    return medium;
}

int GetFogLightCount() { return tehon_lights; }

FogLight GetFogLight(int index, float3 position) {
    float4 toward = tehon_ask(2, position, float(index));
    FogLight light;
    light.direction = toward.xyz;
    light.distance = toward.w;
    light.irradiance = tehon_load3(28);
    return light;
}

float GetFogVisibility(int index, float3 position) { return tehon_ask(3, position, float(index)).x; }
float3 GetFogAmbient(float3 position) { return tehon_ask(4, position, 0.0).xyz; }
float FogPhase(float cosine) { return tehon_ask(5, float3(0.0, 0.0, 0.0), cosine).x; }

FogRay tehon_ray() {
    FogRay ray;
    ray.origin = tehon_load3(1);
    ray.direction = tehon_load3(4);
    ray.enter = tehon_io[7];
    ray.leave = tehon_io[8];
    ray.hitDistance = tehon_io[9];
    ray.offset = tehon_io[10];
    ray.pixel = tehon_load2(11);
    ray.steps = tehon_steps;
    return ray;
}
