// The usual mistakes of an engine, as changes to a scene.
#pragma once

#include "compare/diagnosis.h"
#include "compare/fitting.h"
#include "scene/scene.h"

namespace tehon {

struct Suspect {
    Finding finding;
    std::function<void(Scene&)> apply;
    /// Whether a wrong normal or BRDF would look the same on one flat surface.
    bool needs_curvature = false;
};

/// Something that adds to the picture, and that an engine may have too much or too little of.
struct LightingTerm {
    std::string cause;
    std::string subject;  ///< As it starts a sentence, with its verb: "Ambient light is".
    std::function<void(Scene&, const Vec3f& factor)> scale;
    bool has_color = true;  ///< Otherwise it is a strength, such as a fog's density.
    bool needs_curvature = false;

    Suspect times(const Vec3f& factor) const;
};

/// `part` is the one that holds most of the error; null for the background.
std::vector<LightingTerm> lighting_terms(const Scene& scene, const Instance* instance);
std::vector<Suspect> usual_suspects(const Scene& scene, const Instance* instance);

/// Round values near a zoom or a shift that was fitted.
std::vector<Suspect> zoom_suspects(const Scene& scene, double zoom);
std::vector<Suspect> aspect_suspects(const Scene& scene, Vec2f zoom);
Suspect shift_suspect(Vec2f pixels);

}  // namespace tehon
