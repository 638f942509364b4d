#include "surface/bsdf.h"

namespace tehon {
namespace {

Vec3 above_horizon(const Vec3& local) { return {local.x, local.y, max(local.z, 1e-4f)}; }

}  // namespace

Frame facing_frame(const Vec3& normal, const Vec3& wo) {
    constexpr float kLeastCosine = 1e-3f;
    const Float cosine = dot(normal, wo);
    return Frame::around(
        select(cosine < kLeastCosine, normalize(fma(wo, kLeastCosine - cosine, normal)), normal));
}

Bsdf::Bsdf(const PbrMaterials& materials, const Surface& surface, const Vec3& wo, Float u)
    : frame_(Frame::around(surface.normal)), face_normal_(surface.face_normal), color_(surface.color) {
    if (materials.empty()) return;
    PbrInputs inputs;
    const Mask is_pbr = materials.read(surface, surface.valid, inputs);
    if (none(is_pbr)) return;
    const Frame facing = facing_frame(surface.normal, wo);
    frame_ = {select(is_pbr, facing.x, frame_.x), select(is_pbr, facing.y, frame_.y),
              select(is_pbr, facing.z, frame_.z)};
    const Vec3 local = above_horizon(frame_.to_local(wo));
    is_glass_ = is_pbr & (u < inputs.glass);
    is_opaque_ = is_pbr ^ is_glass_;
    if (any(is_opaque_)) opaque_ = OpaqueBsdf(materials.tables(), inputs, local);
    if (any(is_glass_)) glass_ = GlassBsdf(materials.tables(), inputs, local, surface.front);
}

BsdfValue Bsdf::evaluate(const Vec3& wi) const {
    const Float cosine = dot(wi, frame_.z);
    const Float lambert = max(cosine, 0) * kInvPi;
    BsdfValue result{color_ * lambert, lambert};
    const auto take = [&](Mask lanes, const auto& bsdf) {
        if (none(lanes)) return;
        const BsdfValue value = bsdf.evaluate(frame_.to_local(wi));
        result = {select(lanes, value.value, result.value), select(lanes, value.pdf, result.pdf)};
    };
    take(is_opaque_, opaque_);
    take(is_glass_, glass_);
    return {keep(on_proper_side(wi, cosine), result.value), result.pdf};
}

BsdfSample Bsdf::sample(Vec2 u, Float u_lobe) const {
    const Vec3 diffuse = sample_cosine_hemisphere(u);
    BsdfSample result{diffuse, color_, diffuse.z * kInvPi};
    const auto take = [&](Mask lanes, const auto& bsdf) {
        if (none(lanes)) return;
        const BsdfSample s = bsdf.sample(u, u_lobe);
        result = {select(lanes, s.direction, result.direction), select(lanes, s.weight, result.weight),
                  select(lanes, s.pdf, result.pdf)};
    };
    take(is_opaque_, opaque_);
    take(is_glass_, glass_);
    const Vec3 wi = frame_.to_world(result.direction);
    return {wi, keep(on_proper_side(wi, result.direction.z), result.weight), result.pdf};
}

Vec3 window_transmittance(const PbrMaterials& materials, const Surface& surface, const Vec3& wo) {
    PbrInputs inputs;
    const Mask is_pbr = materials.read(surface, surface.valid, inputs);
    const Vec3 local = above_horizon(facing_frame(surface.normal, wo).to_local(wo));
    const GlassBsdf glass(materials.tables(), inputs, local, surface.front);
    return keep(is_pbr & glass.is_window(), inputs.color * (inputs.glass * (1 - glass.reflectance())));
}

}  // namespace tehon
