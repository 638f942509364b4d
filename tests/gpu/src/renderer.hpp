#pragma once

#include <optional>
#include <vector>

#include "bugs.hpp"
#include "draw.hpp"
#include "fog_pass.hpp"
#include "scene.hpp"
#include "shadow_pass.hpp"
#include "target.hpp"

namespace gpu {

/// A scene made ready to draw: its shadow map, its objects with their outlines, then its fog.
class Renderer {
public:
    Renderer(const Scene& scene, const std::optional<Bug>& bug);

    /// Clears, draws and waits for the GPU to finish.
    void draw(const Target& target) const;

private:
    struct Surface {
        Draw draw;
        std::optional<Blend> blend;
    };

    Vec3 background_;
    bool needs_depth_;
    std::optional<ShadowPass> shadows_;
    std::vector<Surface> surfaces_;
    std::optional<FogPass> fog_;
};

}  // namespace gpu
