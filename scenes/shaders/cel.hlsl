// A cel shader as it would be written for URP.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

TEXTURE2D(_BaseMap);
SAMPLER(sampler_BaseMap);
half _Threshold = 0.1;

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 positionWS : TEXCOORD1;
    half3 normalWS : TEXCOORD2;
    half fogFactor : TEXCOORD3;
};

half3 Cel(Light light, half3 normal)
{
    half lit = smoothstep(0, 0.03, dot(normal, light.direction) * light.shadowAttenuation - _Threshold);
    return light.color * light.distanceAttenuation * lit;
}

half4 frag(Varyings input) : SV_Target
{
    half3 normal = normalize(input.normalWS);
    half3 light = SampleSH(normal) + Cel(GetMainLight(TransformWorldToShadowCoord(input.positionWS)), normal);
    for (int i = 0; i < GetAdditionalLightsCount(); i++)
        light += Cel(GetAdditionalLight(i, input.positionWS, half4(1, 1, 1, 1)), normal);
    half4 base = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv);
    return half4(MixFog(base.rgb * light, input.fogFactor), base.a);
}
