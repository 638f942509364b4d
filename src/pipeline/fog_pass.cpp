#include "pipeline/fog_pass.h"

#include "base/parallel.h"
#include "image/marks.h"
#include "math/sobol.h"
#include "raster/tile.h"

namespace tehon {

void find_fog(const Stage& stage, UInt stream, FogRay& ray) {
    std::vector<ShadowQuery> queries;
    march_fog(
        stage.scene,
        [&](int light, const FogRay& /*along*/, std::span<AirSample> samples) {
            if (!stage.casts_shadows(stage.scene.lights[size_t(light)])) return;
            queries.clear();
            for (const AirSample& sample : samples) {
                queries.push_back({sample.lanes, sample.position, sample.incidence.direction,
                                   sample.incidence.distance, stream = mix_bits(stream + 1U), 1});
            }
            stage.find_shadows(light, queries);
            for (size_t i = 0; i < samples.size(); ++i) samples[i].visibility = queries[i].visibility;
        },
        ray);
}

void apply_fog(const Stage& stage, FrameBuffers& frame, const ProgressCallback& progress) {
    const Scene& scene = stage.scene;
    const Camera& camera = scene.camera;
    const Rect& region = frame.region;
    const TileGrid tiles(region);
    Progress fogging(progress, "fog", tiles.size());
    const auto fragile = frame.image.find(kFragileChannel);
    parallel_for(tiles.size(), [&](size_t index) {
        const Tile tile = tiles[index];
        std::array<std::array<Float, kTilePackets>, 5> planes;
        for (int packet = 0; packet < kTilePackets; ++packet) {
            const Pixels pixels = tile.pixels_of(packet);
            const Pixels inside{
                clamp(pixels.x, tile.rect().within(region).x, tile.rect().within(region).right() - 1),
                clamp(pixels.y, tile.rect().within(region).y, tile.rect().within(region).bottom() - 1)};
            const auto read = [&](int channel) {
                return load_block(frame.image.plane(channel), region, inside);
            };
            FogRay fog{camera.ray(centers_of(pixels)),
                       0,
                       {pixels.x, scene.render.bottom_origin ? camera.size.y - 1 - pixels.y : pixels.y}};
            const Float depth = load_block(frame.depth.data(), region, inside);
            fog.hit_distance =
                select(depth > 0, camera.view_depth_of(depth) / dot(fog.ray.direction, Vec3(camera.forward)),
                       kInfinity);
            find_fog(stage, stream_of(pixels.y * camera.size.x + pixels.x, scene.render.seed), fog);
            for (int c = 0; c < 3; ++c) planes[c][packet] = fma(read(c), fog.transmittance[c], fog.light[c]);
            planes[3][packet] = 1 - (1 - read(3)) * mean(fog.transmittance);
            if (fragile)
                planes[4][packet] =
                    max(read(*fragile), keep(fog.crosses_shadow_edge, Float(float(Fragility::kFog))));
        }
        for (int c = 0; c < 4; ++c) store_tile(planes[c].data(), tile, region, frame.image.plane(c));
        if (fragile) store_tile(planes[4].data(), tile, region, frame.image.plane(*fragile));
        finish_storing();
        fogging.advance();
    });
}

}  // namespace tehon
