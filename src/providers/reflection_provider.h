// Where reflections come from: the prefiltered sky, or the path tracer.
#pragma once

#include <mutex>

#include "base/cache.h"
#include "probes/reflections.h"
#include "providers/seen_point.h"

namespace tehon {

class ReflectionProvider {
public:
    virtual ~ReflectionProvider() = default;

    /// In the scene's colour space.
    virtual Vec3 along(const SeenPoint& point, const Vec3& direction, Float roughness) const = 0;
    /// All the light that a pbr material's glossy lobes send to the eye, but for what a window lets through.
    /// Nothing, if the shader is to weigh a reflection itself.
    virtual std::optional<Vec3> through_bsdf(const SeenPoint& /*point*/, Mask /*lanes*/) const { return {}; }
};

/// The sky is filtered when a shader first asks for it.
class SkyReflections final : public ReflectionProvider {
public:
    SkyReflections(const Environment& environment, Cache& cache) : environment_(environment), cache_(cache) {}

    Vec3 along(const SeenPoint& /*point*/, const Vec3& direction, Float roughness) const override {
        std::call_once(is_filtered_, [this] {
            filtered_ = cache_.get<Reflections>(environment_.cache_key("reflections"),
                                                [&] { return std::make_shared<Reflections>(environment_); });
        });
        return filtered_->sample(direction, roughness);
    }

private:
    const Environment& environment_;
    Cache& cache_;
    mutable std::shared_ptr<const Reflections> filtered_;
    mutable std::once_flag is_filtered_;
};

}  // namespace tehon
