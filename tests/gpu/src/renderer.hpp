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

/// What an engine may do for speed.
struct Tuning {
    bool depth_prepass = false;
    bool byte_probes = false;
};

/// A scene made ready to draw: its shadow map, its objects with their outlines, then its fog.
class Renderer {
public:
    Renderer(const Scene& scene, const std::optional<Bug>& bug, Tuning tuning);

    /// Clears, draws and waits for the GPU to finish.
    void draw(const Target& target) const;

private:
    struct Surface {
        Draw draw;
        RenderState state;
        Frustum frustum;
    };

    void add_object(const Object& object, const ScenePrograms& programs, int first_triangle,
                    const Frustum& view, bool in_prepass);

    std::array<float, 4> clear_color_;
    bool needs_depth_;
    std::optional<ShadowPass> shadows_;
    std::vector<Surface> prepass_, surfaces_;
    std::optional<FogPass> fog_;
};

}  // namespace gpu
