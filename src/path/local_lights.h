// Point lights, spot lights and emissive triangles, as the path tracer samples them.
#pragma once

#include "path/light_sample.h"
#include "path/light_tree.h"
#include "surface/surface_reader.h"
#include "trace/tracer.h"

namespace tehon {

class LocalLights {
public:
    LocalLights(const Scene& scene, const Tracer& tracer, const SurfaceReader& surfaces);

    bool empty() const { return emitters_.empty(); }

    /// `normal` is zero where light is taken from all round. With `baked_only`, lamps that shine in real
    /// time give nothing. The distance stops short of the light's own surface.
    LightSample sample(const Vec3& point, const Vec3& normal, Mask lanes, Vec2 u, UInt spare_bits,
                       bool baked_only) const;

    /// The pdf with which sample() finds this point of a glowing surface; 0 if it never does.
    Float pdf(const Vec3& point, const Vec3& normal, const Hit& hit, const Surface& surface,
              Mask lanes) const;

private:
    /// Five rows of four words.
    struct Emitter {
        Vec3f corner;
        float area;                 ///< 0 for a lamp, at `corner`.
        Vec3f side_u;               ///< For a lamp: its range, cos_outer and cone_scale.
        int32_t textured_instance;  ///< -1 unless the emission varies over the triangle.
        Vec3f side_v;
        int32_t triangle;  ///< For a lamp: 1 if it is baked.
        Vec3f normal;
        float clearance;
        Vec3f emission;
        int32_t flags = 0;
    };

    enum Flag { kIsBack = 1, kMayBeCovered = 2 };

    void add_lamp(const Light& light, std::vector<LightBounds>& bounds);
    void add_triangles(int instance_index, bool front, std::vector<LightBounds>& bounds);
    void allow_for_coincidence(int instance_index, bool front, bool may_be_veiled);
    /// Of one side of a triangle; -1 if it is not sampled.
    int emitter_of(const Crossing& crossing) const;
    Vec3 read_emission(Int instance, Int triangle, Int flags, Vec2 weights, Mask lanes) const;

    const Scene& scene_;
    const Tracer& tracer_;
    const SurfaceReader& surfaces_;
    std::vector<Emitter> emitters_;
    std::vector<int32_t> first_emitters_;  ///< Of each instance's fronts and then its backs, or -1.
    LightTree tree_;
    bool has_lamps_ = false;
};

}  // namespace tehon
