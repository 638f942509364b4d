// In the form that uRaymarching generates from its Forward Standard template, less the extra passes.
Shader "Raymarching/HexFloor"
{

Properties
{
    [Header(PBS)]
    _Color("Color", Color) = (0.25, 0.28, 0.34, 1.0)
    _Metallic("Metallic", Range(0.0, 1.0)) = 0.2
    _Glossiness("Smoothness", Range(0.0, 1.0)) = 0.6

    [Header(Pass)]
    [Enum(UnityEngine.Rendering.CullMode)] _Cull("Culling", Int) = 2

    [Header(Raymarching)]
    _Loop("Loop", Range(1, 100)) = 60
    _MinDistance("Minimum Distance", Range(0.001, 0.1)) = 0.002
    _DistanceMultiplier("Distance Multiplier", Range(0.001, 2.0)) = 1.0
    [PowerSlider(10.0)] _NormalDelta("NormalDelta", Range(0.00001, 0.1)) = 0.001
    _ShadowLoop("Shadow Loop", Range(1, 100)) = 30
    _ShadowMinDistance("Shadow Minimum Distance", Range(0.001, 0.1)) = 0.002

// @block Properties
    [HDR] _Glow("Glow", Color) = (0.2, 0.9, 1.0, 1.0)
// @endblock
}

SubShader
{

Tags { "RenderType" = "Opaque" "Queue" = "Geometry" "DisableBatching" = "True" }

Cull [_Cull]

CGINCLUDE

#define WORLD_SPACE
#define OBJECT_SHAPE_CUBE
#define USE_RAYMARCHING_DEPTH
#define SPHERICAL_HARMONICS_PER_PIXEL

#define DISTANCE_FUNCTION DistanceFunction
#define PostEffectOutput SurfaceOutputStandard
#define POST_EFFECT PostEffect

#include "Assets/uRaymarching/Shaders/Include/Common.cginc"

// @block DistanceFunction
// One of two lattices of columns, which together tile the floor.
float Columns(float3 pos, float2 shift)
{
    float2 pitch = float2(1.732051, 1.0) * 0.6;
    float2 center = (round(pos.xz / pitch - shift) + shift) * pitch;
    float top = 0.18 * sin(1.3 * center.x + _Time.y) * cos(1.7 * center.y);
    float2 offset = pos.xz - center;
    return HexagonalPrismY(float3(offset.y, pos.y - top + 1.0, offset.x), float2(0.275, 1.0));
}

inline float DistanceFunction(float3 pos)
{
    return 0.8 * min(Columns(pos, 0.0), Columns(pos, 0.5));
}
// @endblock

// @block PostEffect
float4 _Glow;

inline void PostEffect(RaymarchInfo ray, inout PostEffectOutput o)
{
    o.Occlusion = 1.0 - 1.0 * ray.loop / ray.maxLoop;
    o.Emission = _Glow.rgb * smoothstep(-0.12, -0.4, ray.endPos.y) * 2.0;
}
// @endblock

ENDCG

Pass
{
    Tags { "LightMode" = "ForwardBase" }
    ZWrite On
    CGPROGRAM
    #include "Assets/uRaymarching/Shaders/Include/ForwardBaseStandard.cginc"
    ENDCG
}

Pass
{
    Tags { "LightMode" = "ShadowCaster" }
    CGPROGRAM
    #include "Assets/uRaymarching/Shaders/Include/ShadowCaster.cginc"
    ENDCG
}

}

Fallback "Raymarching/Fallbacks/StandardSurfaceShader"

}
