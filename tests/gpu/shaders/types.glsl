// The types and names that the scene's constants are written in.

const float PI = 3.14159265;
const float ENDLESS = 1e30;

const int DIRECTIONAL = 0, POINT = 1, SPOT = 2;
const int UNLIT = 0, LAMBERT = 1, URP_TOON = 2, MTOON = 3;
const int WORLD_WIDTH = 0, SCREEN_WIDTH = 1;
const int SHADOW_RAYS = 0, SHADOW_MAP = 1, NO_SHADOWS = 2;
const int HARD = 0, SOFT_MEDIUM = 1;
const int CUBE = 0, SCREEN = 1, SPHERE = 2;
const int URAYMARCHING = 0, SHADERTOY = 1;
const int ACCUMULATE = 0, STEPPED = 1;
const int NO_OFFSET = 0, GRADIENT_NOISE = 1, BAYER = 2;
const int BILINEAR = 0, DEPTH_AWARE = 1, NEAREST_DEPTH = 2;
const int NO_LEAK_REDUCTION = 0, PERFORMANCE = 1, QUALITY = 2;
const int SRGB = 0, UNITY_NEUTRAL = 1, ACES_NARKOWICZ = 2, KHRONOS_PBR_NEUTRAL = 3;

// Texture units. GLSL 4.3 takes only literals in a layout.
#define DEPTH_UNIT 0
#define BASE_COLOR_UNIT 1
#define SHADOW_MAP_UNIT 2
#define FOG_ADDED_UNIT 3
#define FOG_TRANSMITTED_UNIT 4
#define VOLUME_INDEX_UNIT 5
#define VOLUME_MASKS_UNIT 6
#define VOLUME_SH_UNIT 7  // and the six after it

struct Light {
    int type;
    vec3 position;
    vec3 direction;  // the way the light travels; unit length
    vec3 intensity;  // irradiance (directional) or radiant intensity (point, spot)
    float cos_inner;
    float cos_outer;
    float range;  // 0 for none
};

struct Cascade {
    mat4x3 atlas_from_world;
    vec4 sphere;  // centre and radius
};

struct MToon {
    vec3 shade_color;
    float shading_shift;
    float shading_toony;
    float gi_equalization;
    vec3 rim_color;
    float rim_power;
    float rim_lift;
    float rim_lighting_mix;
};

struct Outline {
    int space;
    float width;
    vec3 color;
    float lighting_mix;
};

// A pixel becomes added + sat(transmitted) * (the colour behind the fog).
struct Fog {
    vec3 added;
    vec3 transmitted;
};
