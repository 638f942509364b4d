// What Shadertoy gives every shader.
layout(std430) buffer TehonIo { float tehon_io[]; };
layout(std430) buffer TehonService { int tehon_service[]; };

#define tehon_load2(i) vec2(tehon_io[i], tehon_io[i + 1])
#define tehon_load3(i) vec3(tehon_io[i], tehon_io[i + 1], tehon_io[i + 2])
#define tehon_load4(i) vec4(tehon_load3(i), tehon_io[i + 3])
#define tehon_store3(i, v) { vec3 tehon_v = v; tehon_io[i] = tehon_v.x; tehon_io[i + 1] = tehon_v.y; tehon_io[i + 2] = tehon_v.z; }

uniform float iTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform vec3 iResolution;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
#define iGlobalTime iTime
#define texture2D texture
#define HW_PERFORMANCE 1
