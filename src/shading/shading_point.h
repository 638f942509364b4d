// What a shading model is given, and what it gives back.
#pragma once

#include <span>
#include <string_view>

#include "scene/scene.h"
#include "surface/pbr_inputs.h"

namespace tehon {

/// A light as a shader receives it.
struct IncidentLight {
    const Light* light;
    Vec3 direction;     ///< Toward the light.
    Float attenuation;  ///< By distance and cone.
    Float shadow;       ///< 1 where fully lit.
    bool is_main;

    Vec3 color() const { return light->shader_color(); }
};

/// Light that does not come straight from a light.
class IndirectLight {
public:
    virtual ~IndirectLight() = default;
    /// Irradiance over pi, for the shading normal: Unity's bakedGI.
    virtual Vec3 diffuse() const = 0;
    virtual Vec3 diffuse(const Vec3& normal) const = 0;
    virtual Vec3 reflection(const Vec3& direction, Float roughness) const = 0;
};

/// Writes down one pixel's calculation.
class PixelLog {
public:
    virtual ~PixelLog() = default;
    virtual void write(std::string_view name, std::span<const Float> values) = 0;
};

struct ShadingPoint {
    const Scene& scene;
    const PbrMaterials& pbr;
    const Material& material;
    const Surface& surface;
    Mask lanes;
    Vec3 view;  ///< Toward the camera.
    std::span<const IncidentLight> lights;
    const IndirectLight& indirect;
    PixelLog* log;

    /// Returns the value, so that a formula can name its terms as it goes.
    template <class Value>
    TEHON_INLINE const Value& note(std::string_view name, const Value& value) const {
        if (log != nullptr) [[unlikely]]
            log->write(name, {reinterpret_cast<const Float*>(&value), sizeof(Value) / sizeof(Float)});
        return value;
    }
};

struct Shaded {
    Vec3 direct{0};
    Vec3 indirect{0};
    Vec3 see_through{0};  ///< What is kept of the colour behind.
    Float toon = 0;       ///< From 0 in the shade to 1 in the light.
};

}  // namespace tehon
