// What a `custom` material's kernel reads and writes. scene/custom.hlsl is the other side of this.
#pragma once

#include "jit/kernel.h"

namespace tehon {

struct CustomRecord {
    Int active;                    // 0
    Vec4 screen_position;          // 1: the pixel's centre, the device depth and the view depth.
    Vec3 position;                 // 5
    Vec3 normal;                   // 8: as interpolated.
    Vec4 tangent;                  // 11
    Vec2 uv, second_uv;            // 15, 17
    Vec4 vertex_color;             // 19
    Vec3 view;                     // 23
    Float fog_factor;              // 26
    Float facing;                  // 27: 1 from the front, else -1.
    Vec4 color;                    // 28: the material's own, and then the result.
    Float main_shadow;             // 32
    Vec4 argument;                 // 33
    std::array<Float, 12> answer;  // 37
    Vec3 main_color;               // 49
};

enum class CustomService {
    kAdditionalLight = 1,
    kIrradiance,
    kBakedGi,
    kReflection,
    kObjectToWorld,
    kWorldToObject
};

}  // namespace tehon
