// What a fog integrator's kernel reads and writes. scene/custom_fog.hlsl is the other side of this.
#pragma once

#include "jit/kernel.h"

namespace tehon {
struct CustomFogRecord {
    Int active;                 // 0
    Vec3 origin, direction;     // 1, 4
    Float enter, leave;         // 7, 8
    Float hit_distance;         // 9
    Float offset;               // 10
    Vec2 pixel;                 // 11
    Vec3 light, transmittance;  // 13, 16: the result.
    Float asking;               // 19: 1 in the lanes that wait for a service.
    Vec3 position;              // 20
    Float argument;             // 23
    Vec4 answer;                // 24
    Vec3 light_color;           // 28
};

enum class FogService { kDensity = 1, kLight, kVisibility, kAmbient, kPhase };
}  // namespace tehon
