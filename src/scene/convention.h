// A scene is rendered in its own axes and units. This is all that depends on which they are.
#pragma once

#include "base/names.h"
#include "math/matrix.h"

namespace tehon {

enum class Convention { kGltf, kUnity, kUnreal };
template <>
inline constexpr auto kNames<Convention> = std::array{"gltf", "unity", "unreal"};

struct Axes {
    Vec3d right, up, forward;  ///< Of a camera that is not rotated.
    double units_per_metre;
    bool left_handed;
    /// Takes OBJ and glTF models, which are right-handed with y up, into the scene.
    Matrix scene_from_model;
    /// From a light's colour times its intensity to irradiance or radiant intensity.
    float light_factor;

    /// The right of something that looks along `ahead`.
    template <class V>
    V right_of(const V& ahead, const V& upward) const {
        return left_handed ? cross(upward, ahead) : cross(ahead, upward);
    }
};

const Axes& axes_of(Convention convention);

/// The angles are about x, y and z, as the engine's editor shows them.
Matrix euler_rotation(Convention convention, const Vec3d& degrees);

}  // namespace tehon
