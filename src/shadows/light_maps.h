// The shadow maps of one light: a sun's cascades, a spot light's one, or the six of a point light.
#pragma once

#include "scene/scene.h"
#include "shadows/shadow_map.h"

namespace tehon {

class LightMaps {
public:
    /// Places the maps, for a scene that lies within `bounds`. Their texels are left to be drawn.
    LightMaps(const Scene& scene, const Light& light, const Box& bounds);

    /// The filter's result, before strength and fade.
    TEHON_INLINE Float visibility(const Vec3& position, Mask lanes) const {
        if (maps.size() == 1) return maps[0].visibility(project(maps[0], position), filter_);
        const Int index = map_for(position);
        Float lit = 1;
        for_each_distinct(index, lanes & (index >= 0), [&](int i, Mask same) {
            assign(same, lit, maps[size_t(i)].visibility(project(maps[size_t(i)], position), filter_));
        });
        return lit;
    }

    /// The same for many packets, each with a position, lanes and a visibility to set.
    template <class Query>
    void find_visibility(std::span<Query> queries, float strength) const {
        if (maps.size() == 1 && filter_ == ShadowFilter::kHard) return tap_together(queries, strength);
        for (Query& query : queries) {
            if (any(query.lanes))
                query.visibility = lerp(1, visibility(query.position, query.lanes), strength);
        }
    }

    std::vector<ShadowMap> maps;

private:
    void fit_cascades(const Scene& scene, const Box& bounds);
    void import_cascades(const ShadowSettings& settings);
    void fit_lamp(const Scene& scene, const Box& box);
    Int map_for(const Vec3& position) const;
    template <class Query>
    void tap_together(std::span<Query> queries, float strength) const {
        std::array<ShadowMap::Tap, 32> taps;
        for (size_t first = 0; first < queries.size(); first += taps.size()) {
            const size_t count = min(taps.size(), queries.size() - first);
            for (size_t i = 0; i < count; ++i)
                taps[i] = maps[0].tap_at(project(maps[0], queries[first + i].position));
            maps[0].fetch(std::span(taps).first(count));
            for (size_t i = 0; i < count; ++i)
                queries[first + i].visibility = lerp(1, taps[i].visibility(), strength);
        }
    }

    TEHON_INLINE Vec3 project(const ShadowMap& map, const Vec3& position) const {
        Vec3 projected = map.project(position);
        projected.z = max(projected.z, least_depth_);
        return projected;
    }

    const Light& light_;
    ShadowFilter filter_;
    std::vector<Vec4f> spheres_;
    /// A lamp with no range casts shadows beyond its map's far plane too.
    float least_depth_ = 0;
};

/// 0 near the camera, rising to 1 at the shadow distance.
Float shadow_fade(const ShadowSettings& settings, Float distance_squared);

/// `live` and `baked` already allow for the light's shadow strength.
Float combine_shadows(LightingMode mode, Float live, Float baked, Float fade);

}  // namespace tehon
