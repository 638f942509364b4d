#include "pipeline/shadow_pass.h"

#include "base/cost.h"
#include "base/per_thread.h"
#include "pipeline/view.h"
#include "sdf/march.h"

namespace tehon {
namespace {

CasterBias bias_for(const Scene& scene, const Light& light, const ShadowMap& map) {
    const ShadowSettings& settings = scene.shadows;
    const float unit = settings.bias_scale * map.texel;
    // URP gives a point light no normal bias.
    return {light.type == LightType::kDirectional ? Vec4f{-light.direction, 0} : Vec4f{light.position, 1},
            unit * settings.depth_bias, light.type == LightType::kPoint ? 0 : unit * settings.normal_bias};
}

std::vector<DrawCall> caster_draws(const Scene& scene, const Light& light, const ShadowMap& map) {
    // With reversed depth, a view that is not mirrored has a positive determinant over x, y and nearness.
    Matrix nearness = map.clip_from_world;
    if (light.type != LightType::kDirectional)
        nearness[2] = {-nearness[3][0], -nearness[3][1], -nearness[3][2], 0};
    const bool is_mirrored = nearness.determinant() < 0;
    std::vector<DrawCall> calls;
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const Material& material = scene.material_of(instance);
        if (!instance.mesh() || material.is_hull || !scene.object_of(instance).casts_shadows) continue;
        const bool is_marched = instance.field() && (!instance.field()->march.proxy_casts_shadow ||
                                                     scene.render.is_exact(Term::kSdf));
        DrawCall call{
            int(i),
            is_marched                                                       ? Queue::kField
            : material.alpha_mode != AlphaMode::kOpaque && !instance.field() ? Queue::kCutout
                                                                             : Queue::kOpaque,
            {instance.mesh(), map.clip_from_world * instance.world_from_object(), material.state.cull,
             is_mirrored != instance.is_mirrored(), light.type != LightType::kDirectional}};
        if (!is_marched)
            call.draw.caster = {map.clip_from_world, instance.world_from_object(),
                                bias_for(scene, light, map)};
        calls.push_back(call);
    }
    std::ranges::stable_sort(calls, {}, &DrawCall::queue);
    return calls;
}

/// One for each thread.
class MapRenderer {
public:
    MapRenderer(const Scene& scene, const Light& light, const View& view, ShadowMap& map,
                RootTrouble* trouble)
        : scene_(scene), light_(light), view_(view), map_(map), trouble_(trouble) {}

    void render(const Tile& tile) {
        buffer_.clear();
        view_.runs_in(tile, runs_);
        for (const DrawRun& run : runs_) {
            if (run.call->queue == Queue::kField) {
                march_field(run, tile);
            } else {
                view_.draw_solid(run, tile, buffer_, layers_);
            }
        }
        const Rect kept = tile.rect().within({0, 0, map_.side, map_.side});
        std::array<float, size_t{kTileSide} * kTileSide> rows;
        store_tile<false>(buffer_.depths(), tile, tile.rect(), rows.data());
        for (int y = 0; y < kept.height; ++y) {
            for (int x = 0; x < kept.width; x += kLanes)
                map_.store(tile.x + x, tile.y + y, Float::load(&rows[size_t(y) * kTileSide + size_t(x)]),
                           kept.width - x);
        }
    }

private:
    /// These two leave each march where it ends, and return the normals there.
    static std::vector<Vec3> march_casters(const Field& field, std::span<March> marches) {
        march(field, field.march.shadow, marches);
        std::vector<NormalQuery> queries;
        for (March& m : marches) {
            const Mask cut = m.travelled < field.march.shadow.min_distance;
            assign(cut, m.position, m.start);
            queries.push_back({m.hit & !cut, m.position, Vec3(0)});
        }
        marched_normals(field, queries);
        std::vector<Vec3> normals(queries.size());
        std::ranges::transform(queries, normals.begin(), &NormalQuery::normal);
        return normals;
    }

    std::vector<Vec3> find_true_casters(const Field& field, std::span<March> marches) const {
        std::vector<Ray> rays;
        for (const March& m : marches) {
            // From outside the proxy, whichever of its faces was drawn.
            const Float back =
                min(length(field.world_box().size()), incidence(scene_.convention, light_, m.start).distance);
            rays.push_back(Ray{fma(m.direction, -back, m.start), m.direction, 0, kInfinity}.only(m.active));
        }
        std::vector<Root> roots(rays.size());
        find_roots(field, rays, true, roots, *trouble_);
        std::vector<Vec3> normals;
        for (size_t i = 0; i < rays.size(); ++i) {
            marches[i].hit = roots[i].t < kInfinity;
            marches[i].position = rays[i].at(keep(marches[i].hit, roots[i].t));
            normals.push_back(root_normal(field, rays[i], roots[i]));
        }
        return normals;
    }

    /// The ShadowCaster pass: the same march, with the light as the camera and the shadow budget.
    void march_field(const DrawRun& run, const Tile& tile) {
        const Field& field = *scene_.instances[size_t(run.call->instance)].field();
        const CasterBias bias = bias_for(scene_, light_, map_);
        layers_.clear();
        buffer_.collect(view_.rasterizer(), tile, run.triangles, true, layers_);
        std::vector<March> marches;
        for (const Layer& layer : layers_) {
            Surface proxy;
            view_.read_geometry(layer.triangle, tile.pixels_of(layer.packet), layer.lanes(), proxy);
            marches.push_back({layer.lanes(), proxy.position, -bias.toward_light(proxy.position), 0,
                               field.march.max_distance});
        }
        const std::vector<Vec3> normals =
            trouble_ != nullptr ? find_true_casters(field, marches) : march_casters(field, marches);
        // URP's extra bias moves the caster toward the light, and the built-in pipeline's away from it.
        const float extra =
            field.march.shadow_extra_bias * (field.march.variant == Variant::kUrp ? -1.f : 1.f);
        for (size_t i = 0; i < marches.size(); ++i) {
            Layer& layer = layers_[i];
            layer.coverage = keep(marches[i].hit, layer.coverage);
            layer.depth[0] = min(
                map_.project(fma(marches[i].direction, extra, bias.apply(marches[i].position, normals[i]))).z,
                1);
            buffer_.test(layer);
            buffer_.write(layer, 0);
        }
    }

    const Scene& scene_;
    const Light& light_;
    const View& view_;
    ShadowMap& map_;
    RootTrouble* trouble_;
    SampleBuffer buffer_{1};
    std::vector<DrawRun> runs_;
    std::vector<Layer> layers_;
};

}  // namespace

void draw_shadow_maps(const SurfaceReader& surfaces, const Light& light, LightMaps& maps,
                      RootTrouble* trouble) {
    for (ShadowMap& map : maps.maps) {
        const Rect whole{0, 0, map.side, map.side};
        const View view(surfaces, caster_draws(surfaces.scene(), light, map),
                        {{map.side, map.side},
                         whole,
                         0,
                         surfaces.scene().render.bottom_origin,
                         surfaces.scene().render.subpixel_bits});
        const TileGrid tiles(whole);
        PerThread<MapRenderer> renderers;
        parallel_chunks(tiles.size(), 8, [&](size_t begin, size_t end) {
            MapRenderer& renderer = renderers.local(surfaces.scene(), light, view, map, trouble);
            for (size_t i = begin; i < end; ++i) renderer.render(tiles[i]);
        });
        map.repeat_edges();
        add_cost(Cost::kBytesStored, whole.area() * sizeof(uint16_t));
    }
}

}  // namespace tehon
