// How a surface scatters light in the path tracer. Directions are in world space, away from the surface.
#pragma once

#include "surface/glass_bsdf.h"
#include "surface/opaque_bsdf.h"

namespace tehon {

/// The frame of a glossy surface. Where the shading normal faces away from `wo`, it is bent until it does
/// not.
Frame facing_frame(const Vec3& normal, const Vec3& wo);

class Bsdf {
public:
    /// All but pbr materials are Lambertian. Where a material is partly glass, `u` picks which part this is.
    Bsdf(const PbrMaterials& materials, const Surface& surface, const Vec3& wo, Float u);

    BsdfValue evaluate(const Vec3& wi) const;
    BsdfSample sample(Vec2 u, Float u_lobe) const;

    /// Light comes only from the side that this points to. Zero for glass.
    Vec3 receiving_normal() const { return keep(!is_glass_, frame_.z); }
    Mask is_window() const { return any(is_glass_) ? is_glass_ & glass_.is_window() : false; }
    Mask is_clear() const { return any(is_glass_) ? is_glass_ & glass_.is_clear() : false; }

private:
    /// A shading normal must not let light through the face itself.
    Mask on_proper_side(const Vec3& world, Float cosine) const {
        return dot(world, face_normal_) * cosine > 0;
    }

    Frame frame_;
    Vec3 face_normal_, color_;
    Mask is_opaque_ = false, is_glass_ = false;
    OpaqueBsdf opaque_;
    GlassBsdf glass_;
};

/// The share of light that goes straight through a surface, which is none unless it is a smooth sheet of
/// glass.
Vec3 window_transmittance(const PbrMaterials& materials, const Surface& surface, const Vec3& wo);

}  // namespace tehon
