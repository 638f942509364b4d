// The part of URP's library that a fragment function needs. It is written in what HLSL and GLSL have in
// common. The numbers are those of CustomRecord and CustomService.

struct Light {
    float3 direction;
    float3 color;
    float distanceAttenuation;
    float shadowAttenuation;
    uint layerMask;
};

// Reading this tells tehon that shadows are wanted at all.
uniform float tehon_shadows;
uniform float3 tehon_main_direction;
// It varies where exact fog dims it.
#define tehon_main_color tehon_load3(49)
uniform int tehon_additional_lights;
// The picture's size, and 1 if its rows count from the bottom.
uniform float3 tehon_screen;
// The mode (0 none, 1 linear, 2 exp, 3 exp2), start, end, and density over sqrt(ln 2).
uniform float4 tehon_fog;
uniform float4 unity_FogColor;

#define _MainLightPosition float4(tehon_main_direction, 0.0)
#define _MainLightColor float4(tehon_main_color, 1.0)

float3 tehon_ask(int service, float3 argument, float extra) {
    tehon_store3(33, argument);
    tehon_io[36] = extra;
    tehon_service[0] = service;
    return tehon_load3(37);
}

// Lights and shadows are those of the fragment's own position, whatever position is passed.
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 1.0); }
float MainLightRealtimeShadow(float4 shadowCoord) { return tehon_io[32] * tehon_shadows; }

Light GetMainLight() {
    Light light;
    light.direction = tehon_main_direction;
    light.color = tehon_main_color;
    light.distanceAttenuation = 1.0;
    light.shadowAttenuation = 1.0;
    light.layerMask = 0xffffffffu;
    return light;
}
Light GetMainLight(float4 shadowCoord) {
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightRealtimeShadow(shadowCoord);
    return light;
}
Light GetMainLight(float4 shadowCoord, float3 position, float4 shadowMask) { return GetMainLight(shadowCoord); }

int GetAdditionalLightsCount() { return tehon_additional_lights; }
Light GetAdditionalLight(uint index, float3 position) {
    Light light = GetMainLight();
    light.direction = tehon_ask(1, position, float(index));
    light.color = tehon_load3(40);
    light.distanceAttenuation = tehon_io[43];
    return light;
}
Light GetAdditionalLight(uint index, float3 position, float4 shadowMask) {
    Light light = GetAdditionalLight(index, position);
    light.shadowAttenuation = tehon_io[44] * tehon_shadows;
    return light;
}
float AdditionalLightRealtimeShadow(int index, float3 position, float3 direction) {
    return GetAdditionalLight(uint(index), position, float4(1.0, 1.0, 1.0, 1.0)).shadowAttenuation;
}
float AdditionalLightRealtimeShadow(int index, float3 position) { return AdditionalLightRealtimeShadow(index, position, position); }
// The shadows have been faded already.
float GetMainLightShadowFade(float3 position) { return 0.0; }
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < uint(count); ++lightIndex) {
#define LIGHT_LOOP_END }

float3 SampleSH(float3 normal) { return tehon_ask(2, normal, 0.0); }
// By the scene's own probe settings, per vertex or per pixel.
float3 SampleBakedGI() { return tehon_ask(3, tehon_main_direction, 0.0); }
#define SAMPLE_GI(lightmapUV, vertexSH, normal) SampleBakedGI()
float3 GlossyEnvironmentReflection(float3 direction, float perceptualRoughness, float occlusion) {
    return tehon_ask(4, direction, perceptualRoughness) * occlusion;
}

float3 MixFog(float3 color, float factor) {
    if (tehon_fog.x == 0.0) return color;
    float clearness = tehon_fog.x == 1.0 ? factor : clamp(exp2(tehon_fog.x == 2.0 ? -factor : -factor * factor), 0.0, 1.0);
    return unity_FogColor.rgb + (color - unity_FogColor.rgb) * clearness;
}

float3 SafeNormalize(float3 v) { return v / sqrt(max(dot(v, v), 1.175494e-38)); }
float3 NormalizeNormalPerPixel(float3 normal) { return normalize(normal); }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return tehon_load3(23); }
float3 LightingLambert(float3 color, float3 direction, float3 normal) { return color * clamp(dot(normal, direction), 0.0, 1.0); }
float3 LightingSpecular(float3 color, float3 direction, float3 normal, float3 view, float4 specular, float exponent) {
    return color * specular.rgb * pow(clamp(dot(normal, SafeNormalize(direction + view)), 0.0, 1.0), exponent);
}
float2 GetNormalizedScreenSpaceUV(float4 positionCS) {
    float2 uv = positionCS.xy / tehon_screen.xy;
    return float2(uv.x, tehon_screen.z == 1.0 ? uv.y : 1.0 - uv.y);
}
float3 UnpackNormalScale(float4 texel, float scale) { return (texel.xyz * 2.0 - 1.0) * float3(scale, scale, 1.0); }
float3 UnpackNormal(float4 texel) { return UnpackNormalScale(texel, 1.0); }
float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

// A row at a time.
float3 tehon_transform(int service, float4 v) {
    float3 first = tehon_ask(service, v.xyz, 0.0);
    return float3(dot(float4(first, tehon_io[40]), v), dot(tehon_load4(41), v), dot(tehon_load4(45), v));
}
float3 TransformObjectToWorld(float3 position) { return tehon_transform(5, float4(position, 1.0)); }
float3 TransformWorldToObject(float3 position) { return tehon_transform(6, float4(position, 1.0)); }
float3 TransformObjectToWorldDir(float3 direction) { return normalize(tehon_transform(5, float4(direction, 0.0))); }
float3 TransformWorldToObjectDir(float3 direction) { return normalize(tehon_transform(6, float4(direction, 0.0))); }

#ifdef TEHON_HLSL
float4x4 tehon_matrix(int service) {
    float3 first = tehon_ask(service, float3(0, 0, 0), 0.0);
    return float4x4(float4(first, tehon_io[40]), tehon_load4(41), tehon_load4(45), float4(0, 0, 0, 1));
}
#define unity_ObjectToWorld tehon_matrix(5)
#define unity_WorldToObject tehon_matrix(6)
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 TransformWorldToView(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1.0)).xyz; }
float3 TransformWorldToViewDir(float3 direction) { return mul((float3x3)UNITY_MATRIX_V, direction); }
float3 TransformWorldToViewDir(float3 direction, bool normalizes) { return normalizes ? normalize(TransformWorldToViewDir(direction)) : TransformWorldToViewDir(direction); }
float3 TransformObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 TransformTangentToWorld(float3 v, float3x3 tangentToWorld) { return mul(v, tangentToWorld); }
struct InputData {
    float3 positionWS;
    float4 positionCS;
    float3 normalWS;
    float3 viewDirectionWS;
    float4 shadowCoord;
    float fogCoord;
    float3 vertexLighting;
    float3 bakedGI;
    float2 normalizedScreenSpaceUV;
    float4 shadowMask;
};
#define DECLARE_LIGHTMAP_OR_SH(lightmapUV, vertexSH, index) float3 vertexSH
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#endif

// For a function that declares no struct of its own.
struct Varyings {
    float4 positionCS;
    float3 positionWS;
    float3 normalWS;
    float4 tangentWS;
    float2 uv;
    float2 uv1;
    float4 color;
    float4 baseColor;
    float3 viewDirWS;
    float4 shadowCoord;
    float fogFactor;
    float facing;
};
