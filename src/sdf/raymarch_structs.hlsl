// The structs that uRaymarching and Unity declare for PostEffect, and the stock properties.

struct RaymarchInfo {
    float3 startPos;
    float3 rayDir;
    float3 polyPos;
    float3 polyNormal;
    float4 projPos;
    float minDistance;
    float maxDistance;
    int maxLoop;
    int loop;
    float3 endPos;
    float lastDistance;
    float totalLength;
    float depth;
    float3 normal;  // Encoded, from 0 to 1.
};

struct SurfaceOutputStandard {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Metallic;
    float Smoothness;
    float Occlusion;
    float Alpha;
};

struct GBufferOut {
    float4 diffuse;
    float4 specular;
    float4 normal;
    float4 emission;
    float depth;
};

struct SurfaceData {
    float3 albedo;
    float3 specular;
    float metallic;
    float smoothness;
    float3 normalTS;
    float3 emission;
    float occlusion;
    float alpha;
    float clearCoatMask;
    float clearCoatSmoothness;
};

float _Loop;
float _MinDistance;
float _DistanceMultiplier;
float4 _Color;
float4 _BaseColor;
TEXTURE2D(_BaseMap);
SAMPLER(sampler_BaseMap);
float _Metallic;
float _Glossiness;
float _Smoothness;
float4 _Scale;
float2 tehon_budget;

float3 TransformObjectToWorld(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1.0)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(unity_WorldToObject, float4(position, 1.0)).xyz; }
