// The shadow maps of one light: a sun's cascades, a spot light's one, or the six of a point light.
#pragma once

#include <atomic>

#include "scene/scene.h"
#include "shadows/shadow_map.h"

namespace tehon {

class LightMaps {
public:
    /// Gives a map, which it draws if need be. Several threads may call it at once.
    using Source = std::function<const ShadowMap&()>;

    /// Places the maps, for a scene that lies within `bounds`. A source is not called until its map is read.
    LightMaps(const Scene& scene, const Light& light, const Box& bounds,
              const std::function<Source(const MapPlacement&)>& source_of);

    /// The filter's result, before strength and fade.
    TEHON_INLINE Float visibility(const Vec3& position, Mask lanes) const {
        Float lit = 1;
        for_each_map(position, lanes, [&](const ShadowMap& map, Mask served) __attribute__((always_inline)) {
            assign(served, lit, map.visibility(project(map, position), filter_, served));
        });
        return lit;
    }

    /// The same for many packets, each with a position, lanes and a visibility to set.
    template <class Query>
    void find_visibility(std::span<Query> queries, float strength) const {
        if (filter_ == ShadowFilter::kHard) return tap_together(queries, strength);
        for (Query& query : queries) {
            if (any(query.lanes))
                query.visibility = lerp(1, visibility(query.position, query.lanes), strength);
        }
    }

private:
    static constexpr size_t kMostMaps = 6;

    TEHON_INLINE const ShadowMap& map(size_t index) const {
        const ShadowMap* known = maps_[index].load(std::memory_order_acquire);
        return known != nullptr ? *known : ask_for_map(index);
    }
    const ShadowMap& ask_for_map(size_t index) const;

    void fit_cascades(const Scene& scene, const Box& bounds);
    void import_cascades(const ShadowSettings& settings);
    void fit_lamp(const Scene& scene, const Box& box);
    Int cube_face_of(const Vec3& position) const;

    /// Calls `visit(map, its lanes)`. What lies beyond every cascade has no map.
    template <class Visit>
    TEHON_INLINE void for_each_map(const Vec3& position, Mask lanes, Visit&& visit) const {
        const Int face = light_.type == LightType::kPoint ? cube_face_of(position) : 0;
        for (size_t i = 0; i < placements_.size() && any(lanes); ++i) {
            const Mask served = lanes & (placements_.size() == 1 || spheres_.empty() ? face == int(i)
                                                                              : is_in(spheres_[i], position));
            if (any(served)) visit(map(i), served);
            lanes = lanes ^ served;
        }
    }

    /// A cascade is chosen by its sphere, not by depth: the first that holds the point. URP's sum of weights
    /// is this too, since the spheres that hold a point are consecutive.
    TEHON_INLINE static Mask is_in(const Vec4f& sphere, const Vec3& position) {
        const Vec3 d = position - sphere.xyz;
        return dot(d, d) < sphere.w * sphere.w;
    }

    /// Places many taps, then reads them all, then compares, so that nothing waits for a read.
    template <class Query>
    void tap_together(std::span<Query> queries, float strength) const {
        struct Pending {
            ShadowMap::Tap tap;
            Mask lanes;
            const ShadowMap* map;
            Query* query;
        };
        constexpr size_t kBatch = 32;
        std::array<Pending, kBatch + kMostMaps> batch;
        for (auto query = queries.begin(); query != queries.end();) {
            size_t count = 0;
            for (; query != queries.end() && count < kBatch; ++query) {
                query->visibility = 1;
                for_each_map(query->position, query->lanes,
                             [&](const ShadowMap& map, Mask served) __attribute__((always_inline)) {
                                 Pending& next = batch[count++];
                                 map.place(next.tap, project(map, query->position));
                                 next.lanes = served;
                                 next.map = &map;
                                 next.query = &*query;
                             });
            }
            for (Pending& pending : std::span(batch).first(count)) pending.map->fetch(pending.tap);
            for (Pending& pending : std::span(batch).first(count))
                assign(pending.lanes, pending.query->visibility, lerp(1, pending.tap.visibility(), strength));
        }
    }

    TEHON_INLINE Vec3 project(const ShadowMap& map, const Vec3& position) const {
        Vec3 projected = map.project(position);
        projected.z = max(projected.z, least_depth_);
        return projected;
    }

    const Light& light_;
    ShadowFilter filter_;
    std::vector<MapPlacement> placements_;
    std::vector<Source> sources_;
    mutable std::array<std::atomic<const ShadowMap*>, kMostMaps> maps_{};
    std::vector<Vec4f> spheres_;
    /// A lamp with no range casts shadows beyond its map's far plane too.
    float least_depth_ = 0;
};

/// 0 near the camera, rising to 1 at the shadow distance.
Float shadow_fade(const ShadowSettings& settings, Float distance_squared);

/// `live` and `baked` already allow for the light's shadow strength.
Float combine_shadows(LightingMode mode, Float live, Float baked, Float fade);

}  // namespace tehon
