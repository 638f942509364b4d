#include "pipeline/fog_pass.h"

#include "fog/stepped_fog.h"
#include "image/marks.h"
#include "pipeline/color_target.h"

namespace tehon {
namespace {

Float view_depth_at(const Camera& camera, Float depth) {
    return select(depth > 0, camera.view_depth_of(depth), kInfinity);
}

/// Of any of a tile's pixels.
Float depth_in_tile(const Tile& tile, const Float* depths, const Pixels& pixels, const Rect& region) {
    const Rect kept = tile.rect().within(region);
    const Int x = clamp(pixels.x, kept.x, kept.right() - 1) - tile.x,
              y = clamp(pixels.y, kept.y, kept.bottom() - 1) - tile.y;
    const Int row = y & (kBlockHeight - 1), column = x & (kBlockWidth - 1);
    return gather(reinterpret_cast<const float*>(depths),
                  (y - row) * kTileSide + (x - column) * kBlockHeight + row * kBlockWidth + column);
}

void log_result(const FogColor& color, PixelStep& step) {
    for (const auto& [name, value] :
         {std::pair{"light", color.light}, {"transmittance", color.transmittance}})
        step.terms.push_back({name, {value.x[0], value.y[0], value.z[0]}});
}

}  // namespace

FogCompositor::FogCompositor(const RenderSettings& settings, const Image& image)
    : settings_(settings),
      direct_(image.find("direct.R")),
      indirect_(image.find("indirect.R")),
      buffer_(image.find("fog_buffer.R")),
      light_(image.find("fog_light.R")),
      transmittance_(image.find("fog_transmittance.R")) {}

void FogCompositor::lay_over(TileImage& image, int packet, const FogColor& found, const FogColor& fog) const {
    const auto channel = [&](int first, int c) -> Float& {
        return image.plane(size_t(first) + size_t(c))[packet];
    };
    const Vec4 behind = image.colors().get(packet);
    Vec3 color;
    for (int c = 0; c < 3; ++c) {
        color[c] = fma(behind.xyz[c], fog.transmittance[c], fog.light[c]);
        if (direct_) channel(*direct_, c) = fma(channel(*direct_, c), fog.transmittance[c], fog.light[c]);
        if (indirect_) channel(*indirect_, c) *= fog.transmittance[c];
        if (buffer_) channel(*buffer_, c) = found.light[c];
        if (light_) channel(*light_, c) = fog.light[c];
        if (transmittance_) channel(*transmittance_, c) = fog.transmittance[c];
    }
    if (buffer_) channel(*buffer_, 3) = 1 - mean(found.transmittance);
    image.colors().set(
        packet, {stored_in_target(settings_, {color, 1}).xyz, 1 - (1 - behind.w) * mean(fog.transmittance)});
    if (settings_.marks) {
        Float& kind = image.fragility()[packet];
        kind = max(kind, keep(fog.shadowed > 0, Float(float(Fragility::kFog))));
    }
}

FogColor FogPass::march_rays(const Pixels& texels, Mask lanes, int rows, Vec2 center, Float view_depth,
                             TermLog* log) const {
    const Ray ray = scene_.camera.ray(center).only(lanes);
    const FogRay fog{ray,
                     view_depth / dot(ray.direction, Vec3(scene_.camera.forward)),
                     {texels.x, scene_.render.bottom_origin ? rows - 1 - texels.y : texels.y}};
    return fog_.along(fog, stream_of(texels.y * scene_.render.size.x + texels.x, scene_.render.seed), log);
}

FogColor FogPass::march_pixels(const Pixels& pixels, Float depth, TermLog* log) const {
    const Vec2i size = scene_.render.size;
    return march_rays(pixels, (pixels.x < size.x) & (pixels.y < size.y), size.y, centers_of(pixels),
                      view_depth_at(scene_.camera, depth), log);
}

FogColor FogPass::march_texels(const Pixels& texels, Mask lanes, Float depth, TermLog* log) const {
    const int divisor = scene_.fog->divisor;
    return march_rays(texels, lanes, (scene_.render.size.y + divisor - 1) / divisor,
                      frame_.fog->center_of(texels), view_depth_at(scene_.camera, depth), log);
}

void FogPass::march(TileImage& image, const Float* depths) const {
    const Tile& tile = image.tile;
    if (scene_.render.inspects) log_inspected_pixel(tile, depths);
    if (frame_.fog) return fill_buffer(tile, depths);
    for (int packet = 0; packet < kTilePackets; ++packet) {
        if (tile.rect_of(packet).within(frame_.region).empty()) continue;
        const FogColor found = march_pixels(tile.pixels_of(packet), depths[packet], nullptr);
        compositor_.lay_over(image, packet, found, fog_.to_lay(found));
    }
}

void FogPass::fill_buffer(const Tile& tile, const Float* depths) const {
    const bool bottom_origin = scene_.render.bottom_origin;
    const Rect own = frame_.fog->texels_over(tile.rect(), bottom_origin);
    for (int y = own.y; y < own.bottom(); y += kBlockHeight) {
        for (int x = own.x; x < own.right(); x += kBlockWidth) {
            const Pixels block = block_pixels() + Pixels{x, y};
            const Mask lanes = (block.x < own.right()) & (block.y < own.bottom());
            const Pixels texels{min(block.x, own.right() - 1), min(block.y, own.bottom() - 1)};
            const Float depth =
                depth_in_tile(tile, depths, frame_.fog->pixel_under(texels, bottom_origin), frame_.region);
            frame_.fog->store(texels, lanes, march_texels(texels, lanes, depth, nullptr),
                              min(view_depth_at(scene_.camera, depth), scene_.camera.far));
        }
    }
}

/// With a buffer, the steps are those of the texel that the pixel lies in.
void FogPass::log_inspected_pixel(const Tile& tile, const Float* depths) const {
    const Rect& crop = scene_.render.crop;
    const int divisor = frame_.fog ? scene_.fog->divisor : 1;
    const Rect texel{crop.x / divisor, crop.y / divisor, 1, 1};
    const bool bottom_origin = scene_.render.bottom_origin;
    if (texel.within(frame_.fog ? frame_.fog->texels_over(tile.rect(), bottom_origin) : tile.rect()).empty())
        return;
    const Pixels at{texel.x, texel.y};
    const Float depth = depth_in_tile(
        tile, depths, frame_.fog ? frame_.fog->pixel_under(at, bottom_origin) : at, frame_.region);
    TermLog log;
    const FogColor color = frame_.fog ? march_texels(at, true, depth, &log) : march_pixels(at, depth, &log);
    frame_.fog_log = log_of_lane(log, 0, "fog");
    if (!frame_.fog) log_result(color, *frame_.fog_log);
}

void lay_fog_buffer(const Scene& scene, FrameBuffers& frame) {
    frame.fog->blur();
    const auto enlarged = [&](const Pixels& pixels) {
        const Float depth = view_depth_at(scene.camera, load_block(frame.depth.data(), frame.region, pixels));
        return frame.fog->enlarge(pixels, min(depth, scene.camera.far), scene.render.bottom_origin);
    };
    const FogCompositor compositor(scene.render, frame.image);
    const TileGrid tiles(frame.region);
    PerThread<TileImage> images;
    parallel_for(tiles.size(), [&](size_t i) {
        TileImage& image = images.local(frame);
        image.start(tiles[i]);
        image.load();
        for (int packet = 0; packet < kTilePackets; ++packet) {
            if (image.tile.rect_of(packet).within(frame.region).empty()) continue;
            const FogColor found = enlarged(image.tile.pixels_of(packet));
            compositor.lay_over(image, packet, found, blended(*scene.fog, found));
        }
        image.store();
    });
    if (frame.fog_log) log_result(enlarged({scene.render.crop.x, scene.render.crop.y}), *frame.fog_log);
}

}  // namespace tehon
