// The types and names that the scene's constants are written in.

const float PI = 3.14159265;
const float ENDLESS = 1e30;

const int DIRECTIONAL = 0, POINT = 1, SPOT = 2;
const int UNLIT = 0, LAMBERT = 1, URP_TOON = 2;
const int CUBE = 0, SCREEN = 1;
const int URAYMARCHING = 0, SHADERTOY = 1;
const int ACCUMULATE = 0, STEPPED = 1;
const int NO_OFFSET = 0, GRADIENT_NOISE = 1, BAYER = 2;

struct Light {
    int type;
    vec3 position;
    vec3 direction;  // the way the light travels; unit length
    vec3 intensity;  // irradiance (directional) or radiant intensity (point, spot)
    float cos_inner;
    float cos_outer;
};
