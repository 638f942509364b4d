#include "pipeline/fog_pass.h"

#include "image/marks.h"
#include "pipeline/tile_target.h"

namespace tehon {
namespace {

Float view_depth_at(const Scene& scene, const FrameBuffers& frame, const Pixels& pixels) {
    const Float depth = load_block(frame.depth.data(), frame.region, pixels);
    return select(depth > 0, scene.camera.view_depth_of(depth), kInfinity);
}

void log_result(const FogColor& color, PixelStep& step) {
    for (const auto& [name, value] :
         {std::pair{"light", color.light}, {"transmittance", color.transmittance}})
        step.terms.push_back({name, {value.x[0], value.y[0], value.z[0]}});
}

void lay_over(const Scene& scene, FrameBuffers& frame, const Tile& tile,
              const std::function<FogColor(const Pixels&)>& fog_at) {
    const Rect kept = tile.rect().within(frame.region);
    std::array<FogColor, kTilePackets> raw, fog;
    for (int packet = 0; packet < kTilePackets; ++packet) {
        const Vec2i corner = tile.corner_of(packet);
        if (Rect{corner.x, corner.y, kBlockWidth, kBlockHeight}.within(kept).empty()) continue;
        raw[packet] = fog_at(tile.pixels_of(packet));
        fog[packet] = scene.render.is_exact(Term::kFog) ? raw[packet] : blended(*scene.fog, raw[packet]);
    }
    // Sets a channel to `value(packet, what it held)`, if the picture has it.
    const auto update = [&](const std::string& name, const auto& value) {
        const std::optional<int> channel = frame.image.find(name);
        if (!channel) return;
        std::array<Float, kTilePackets> packets;
        load_tile(frame.image.plane(*channel), frame.region, tile, packets.data());
        for (int p = 0; p < kTilePackets; ++p) packets[p] = value(p, packets[p]);
        store_tile<false>(packets.data(), tile, frame.region, frame.image.plane(*channel));
    };
    for (int c = 0; c < 3; ++c) {
        const std::string name(1, "RGB"[c]);
        const auto fogged = [&](int p, Float behind) {
            return fma(behind, fog[p].transmittance[c], fog[p].light[c]);
        };
        update(name, [&](int p, Float behind) {
            return scene.render.target == Precision::kFloat
                       ? fogged(p, behind)
                       : stored_in_target(scene.render, {Vec3(fogged(p, behind)), 1}).xyz[c];
        });
        update("direct." + name, fogged);
        update("indirect." + name, [&](int p, Float behind) { return behind * fog[p].transmittance[c]; });
        update("fog_buffer." + name, [&](int p, Float) { return raw[p].light[c]; });
        update("fog_light." + name, [&](int p, Float) { return fog[p].light[c]; });
        update("fog_transmittance." + name, [&](int p, Float) { return fog[p].transmittance[c]; });
    }
    update("A", [&](int p, Float alpha) { return 1 - (1 - alpha) * mean(fog[p].transmittance); });
    update("fog_buffer.A", [&](int p, Float) { return 1 - mean(raw[p].transmittance); });
    update(kFragileChannel, [&](int p, Float kind) {
        return max(kind, keep(fog[p].shadowed > 0, Float(float(Fragility::kFog))));
    });
}

}  // namespace

FogColor FogPass::march_rays(const Pixels& texels, Mask lanes, int rows, Vec2 center, Float view_depth,
                             TermLog* log) {
    const Ray ray = scene_.camera.ray(center).only(lanes);
    const FogRay fog{ray,
                     view_depth / dot(ray.direction, Vec3(scene_.camera.forward)),
                     {texels.x, scene_.render.bottom_origin ? rows - 1 - texels.y : texels.y}};
    return finders_.local(stage_).find(
        fog, stream_of(texels.y * scene_.render.size.x + texels.x, scene_.render.seed), log);
}

FogColor FogPass::march_pixels(const Pixels& pixels, TermLog* log) {
    const Vec2i size = scene_.render.size;
    return march_rays(pixels, (pixels.x < size.x) & (pixels.y < size.y), size.y, centers_of(pixels),
                      view_depth_at(scene_, frame_, pixels), log);
}

FogColor FogPass::march_texels(const Pixels& texels, Mask lanes, Float& view_depth, TermLog* log) {
    view_depth = view_depth_at(scene_, frame_, frame_.fog->pixel_under(texels, scene_.render.bottom_origin));
    const int divisor = scene_.fog->divisor;
    return march_rays(texels, lanes, (scene_.render.size.y + divisor - 1) / divisor,
                      frame_.fog->center_of(texels), view_depth, log);
}

void FogPass::march(const Tile& tile) {
    if (!frame_.fog)
        return lay_over(scene_, frame_, tile, [&](const Pixels& pixels) { return march_pixels(pixels); });
    const Rect own = frame_.fog->texels_over(tile.rect(), scene_.render.bottom_origin);
    for (int y = own.y; y < own.bottom(); y += kBlockHeight) {
        for (int x = own.x; x < own.right(); x += kBlockWidth) {
            const Pixels block = block_pixels() + Pixels{x, y};
            const Mask lanes = (block.x < own.right()) & (block.y < own.bottom());
            // Idle lanes must not read the depth of a tile that another thread is drawing.
            const Pixels texels{min(block.x, own.right() - 1), min(block.y, own.bottom() - 1)};
            Float view_depth;
            const FogColor color = march_texels(texels, lanes, view_depth);
            frame_.fog->store(texels, lanes, color, min(view_depth, scene_.camera.far));
        }
    }
}

void FogPass::log_inspected_pixel() {
    const Rect& crop = scene_.render.crop;
    const int divisor = scene_.fog->divisor;
    TermLog log;
    Float view_depth;
    const FogColor color = frame_.fog
                               ? march_texels({crop.x / divisor, crop.y / divisor}, true, view_depth, &log)
                               : march_pixels({crop.x, crop.y}, &log);
    frame_.pixel_log.push_back(log_of_lane(log, 0, "fog"));
    if (!frame_.fog) log_result(color, frame_.pixel_log.back());
}

void lay_fog_buffer(const Scene& scene, FrameBuffers& frame) {
    frame.fog->blur();
    const auto enlarged = [&](const Pixels& pixels) {
        return frame.fog->enlarge(pixels, min(view_depth_at(scene, frame, pixels), scene.camera.far),
                                  scene.render.bottom_origin);
    };
    const TileGrid tiles(frame.region);
    parallel_for(tiles.size(), [&](size_t i) { lay_over(scene, frame, tiles[i], enlarged); });
    if (scene.render.inspects)
        log_result(enlarged({scene.render.crop.x, scene.render.crop.y}), frame.pixel_log.back());
}

}  // namespace tehon
