// What Unity gives every shader.
RWStructuredBuffer<float> tehon_io;
RWStructuredBuffer<int> tehon_service;

#define tehon_load2(i) float2(tehon_io[i], tehon_io[i + 1])
#define tehon_load3(i) float3(tehon_io[i], tehon_io[i + 1], tehon_io[i + 2])
#define tehon_load4(i) float4(tehon_load3(i), tehon_io[i + 3])
#define tehon_store3(i, v) { float3 tehon_v = v; tehon_io[i] = tehon_v.x; tehon_io[i + 1] = tehon_v.y; tehon_io[i + 2] = tehon_v.z; }

// Narrow floats are floats, as on a desktop GPU.
#define half float
#define half2 float2
#define half3 float3
#define half4 float4
#define half2x2 float2x2
#define half3x3 float3x3
#define half4x4 float4x4
#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define real float
#define real2 float2
#define real3 float3
#define real4 float4

// Where glslang departs from HLSL. On constants, its fmod has the wrong sign and its round goes away from zero.
// Its any and all take no scalar, its ldexp is broken, and it cannot tell a * b from mul(a, b), so mul marks its first operand.
#define TEHON_FOR_WIDTH(real_n) \
    real_n tehon_fmod(real_n a, real_n b) { return a % b; } \
    real_n tehon_round(real_n x) { return round(x); } \
    real_n tehon_factor(real_n x) { return x; }
#define TEHON_FOR_VECTOR(real_n, bool_n, real_nx2, real_nx3, real_nx4) \
    TEHON_FOR_WIDTH(real_n) \
    real_n tehon_fmod(real_n a, float b) { return a % b; } \
    real_n tehon_fmod(float a, real_n b) { return a % b; } \
    bool tehon_any(bool_n x) { return any(x); } \
    bool tehon_all(bool_n x) { return all(x); } \
    real_nx2 tehon_factor(real_nx2 x) { return x; } \
    real_nx3 tehon_factor(real_nx3 x) { return x; } \
    real_nx4 tehon_factor(real_nx4 x) { return x; }
TEHON_FOR_WIDTH(float)
TEHON_FOR_VECTOR(float2, bool2, float2x2, float2x3, float2x4)
TEHON_FOR_VECTOR(float3, bool3, float3x2, float3x3, float3x4)
TEHON_FOR_VECTOR(float4, bool4, float4x2, float4x3, float4x4)
bool tehon_any(bool x) { return x; }
bool tehon_all(bool x) { return x; }
#define fmod tehon_fmod
#define round tehon_round
#define ldexp(x, e) ((x) * exp2(e))
#define any(x) tehon_any((x) != 0)
#define all(x) tehon_all((x) != 0)
#define mul(a, b) mul(tehon_factor(a), b)

#define CBUFFER_START(name)
#define CBUFFER_END
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define TEXTURE2D_PARAM(name, samplerName) Texture2D name, SamplerState samplerName
#define TEXTURE2D_ARGS(name, samplerName) name, samplerName
#define SAMPLE_TEXTURE2D(name, samplerName, uv) name.Sample(samplerName, uv)
#define SAMPLE_TEXTURE2D_LOD(name, samplerName, uv, lod) name.SampleLevel(samplerName, uv, lod)
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_LOOP
#define UNITY_UNROLL

static const float PI = 3.14159265358979;
static const float TWO_PI = 6.28318530717959;
static const float HALF_PI = 1.5707963267949;
static const float INV_PI = 0.318309886183791;
static const float UNITY_PI = 3.14159265358979;
static const float UNITY_TWO_PI = 6.28318530717959;
static const float UNITY_HALF_PI = 1.5707963267949;
static const float UNITY_INV_PI = 0.318309886183791;

float4 _Time;
float4 _SinTime;
float4 _CosTime;
float4 unity_DeltaTime;
float4 _LightColor0;
float3 _WorldSpaceCameraPos;
float4 _WorldSpaceLightPos0;
float4 _ProjectionParams;
float4 _ScreenParams;
float4x4 UNITY_MATRIX_V;
float4x4 UNITY_MATRIX_P;
float4x4 UNITY_MATRIX_VP;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
