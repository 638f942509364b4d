// What a shading model is given, and what it gives back.
#pragma once

#include <span>
#include <string_view>

#include "math/term_log.h"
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
    Vec3 dimming{1};  ///< By exact fog.

    Vec3 color() const { return dimming * light->shader_color(); }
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

struct ShadingPoint {
    const Scene& scene;
    const PbrMaterials& pbr;
    const Material& material;
    const Surface& surface;
    Mask lanes;
    const Vec3& view;  ///< Toward the camera.
    const Float& fog_factor;
    std::span<const IncidentLight> lights;
    const IndirectLight& indirect;
    TermLog* log;

    Vec3 up() const { return Vec3f(axes_of(scene.convention).up); }

    /// Null if the scene has none.
    const IncidentLight* main_light() const {
        const auto found = std::ranges::find_if(lights, &IncidentLight::is_main);
        return found == lights.end() ? nullptr : &*found;
    }

    /// Returns the value, so that a formula can name its terms as it goes.
    template <class Value>
    TEHON_INLINE Value note(std::string_view name, const Value& value,
                            const IncidentLight* of_light = nullptr) const {
        if (log != nullptr) [[unlikely]]
            log->write(name, value, lanes,
                       of_light != nullptr ? std::string_view(of_light->light->name) : "");
        return value;
    }
};

struct Shaded {
    Vec3 direct{0};
    Vec3 indirect{0};
    Vec3 see_through{0};  ///< What is kept of the colour behind.
    Float toon = 0;       ///< From 0 in the shade to 1 in the light, of the first light.
    Int band = 0;         ///< Differs between neighbours that a hard step in the shading runs between.
};

}  // namespace tehon
