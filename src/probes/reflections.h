#pragma once

#include "scene/environment.h"

namespace tehon {

/// The sky, blurred for each roughness, as a reflection probe holds it (Karis 2013).
class Reflections {
public:
    explicit Reflections(const Environment& environment);

    Vec3 sample(const Vec3& direction, Float roughness) const;

private:
    Environment environment_;
    std::vector<std::unique_ptr<Texture>> blurred_;  ///< For roughness 1/n, 2/n, .. 1.
};

}  // namespace tehon
