#include "pipeline/fog_pass.h"

#include "base/per_thread.h"
#include "fog/fog_buffer.h"
#include "image/marks.h"
#include "pipeline/fog_finder.h"
#include "pipeline/tile_target.h"

namespace tehon {
namespace {

class FogPass {
public:
    FogPass(const Stage& stage, FrameBuffers& frame)
        : stage_(stage),
          scene_(stage.scene),
          fog_(*scene_.fog),
          frame_(frame),
          is_exact_(scene_.render.is_exact(Term::kFog)) {}

    void run(const ProgressCallback& progress) {
        if (fog_.has_own_buffer() && !is_exact_) fill_buffer(progress);
        const TileGrid tiles(frame_.region);
        Progress fogging(progress, "fog", tiles.size());
        parallel_for(tiles.size(), [&](size_t i) {
            lay_over(tiles[i]);
            fogging.advance();
        });
        if (scene_.render.inspects) log_inspected_pixel();
    }

private:
    Float view_depth_at(const Pixels& pixels) const {
        const Float depth = load_block(frame_.depth.data(), frame_.region, pixels);
        return select(depth > 0, scene_.camera.view_depth_of(depth), kInfinity);
    }

    /// `texels` are those of a buffer that is `rows` high, and `center` is in the picture's pixels.
    FogColor march(const Pixels& texels, int rows, Vec2 center, Float view_depth, TermLog* log = nullptr) {
        const Ray ray = scene_.camera.ray(center).only((center.x < float(scene_.render.size.x)) &
                                                       (center.y < float(scene_.render.size.y)));
        const FogRay fog{ray,
                         view_depth / dot(ray.direction, Vec3(scene_.camera.forward)),
                         {texels.x, scene_.render.bottom_origin ? rows - 1 - texels.y : texels.y}};
        return finders_.local(stage_).find(
            fog, stream_of(texels.y * scene_.render.size.x + texels.x, scene_.render.seed), log);
    }

    FogColor march_texels(const Pixels& texels, Float& view_depth, TermLog* log = nullptr) {
        const Vec2 center = buffer_->center_of(texels);
        // A centre on the line between two rows belongs to the one that is counted later.
        view_depth = view_depth_at(
            {to_int(center.x), to_int(scene_.render.bottom_origin ? ceil(center.y) - 1 : center.y)});
        return march(texels, (scene_.render.size.y + fog_.divisor - 1) / fog_.divisor, center, view_depth,
                     log);
    }

    void fill_buffer(const ProgressCallback& progress) {
        const TileGrid tiles(buffer_.emplace(fog_, scene_.render.size, frame_.region).texels());
        Progress marching(progress, "fog", tiles.size());
        parallel_for(tiles.size(), [&](size_t i) {
            for (int packet = 0; packet < kTilePackets; ++packet) {
                Float view_depth;
                const FogColor color = march_texels(tiles[i].pixels_of(packet), view_depth);
                buffer_->store(tiles[i].pixels_of(packet), color, min(view_depth, scene_.camera.far));
            }
            marching.advance();
        });
        buffer_->blur();
    }

    FogColor fog_at(const Pixels& pixels, TermLog* log = nullptr) {
        const Float view_depth = view_depth_at(pixels);
        return buffer_
                   ? buffer_->enlarge(pixels, min(view_depth, scene_.camera.far), scene_.render.bottom_origin)
                   : march(pixels, scene_.render.size.y, centers_of(pixels), view_depth, log);
    }

    void lay_over(const Tile& tile) {
        const Rect kept = tile.rect().within(frame_.region);
        std::array<FogColor, kTilePackets> raw, fog;
        for (int packet = 0; packet < kTilePackets; ++packet) {
            const Vec2i corner = tile.corner_of(packet);
            if (Rect{corner.x, corner.y, kBlockWidth, kBlockHeight}.within(kept).empty()) continue;
            raw[packet] = fog_at(tile.pixels_of(packet));
            fog[packet] = is_exact_ ? raw[packet] : blended(fog_, raw[packet]);
        }
        // Sets a channel to `value(packet, what it held)`, if the picture has it.
        const auto update = [&](const std::string& name, const auto& value) {
            const std::optional<int> channel = frame_.image.find(name);
            if (!channel) return;
            std::array<Float, kTilePackets> packets;
            load_tile(frame_.image.plane(*channel), frame_.region, tile, packets.data());
            for (int p = 0; p < kTilePackets; ++p) packets[p] = value(p, packets[p]);
            store_tile<false>(packets.data(), tile, frame_.region, frame_.image.plane(*channel));
        };
        for (int c = 0; c < 3; ++c) {
            const std::string name(1, "RGB"[c]);
            const auto fogged = [&](int p, Float behind) {
                return fma(behind, fog[p].transmittance[c], fog[p].light[c]);
            };
            update(name, [&](int p, Float behind) {
                return scene_.render.target == Precision::kFloat
                           ? fogged(p, behind)
                           : stored_in_target(scene_.render, {Vec3(fogged(p, behind)), 1}).xyz[c];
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

    /// With a smaller buffer, the steps are those of the texel that the pixel lies in.
    void log_inspected_pixel() {
        const Rect& crop = scene_.render.crop;
        TermLog log;
        Float view_depth;
        if (buffer_) march_texels({crop.x / fog_.divisor, crop.y / fog_.divisor}, view_depth, &log);
        const FogColor color = fog_at({crop.x, crop.y}, &log);
        log.write("light", color.light, true);
        log.write("transmittance", color.transmittance, true);
        frame_.pixel_log.push_back(log_of_lane(log, 0, "fog"));
    }

    const Stage& stage_;
    const Scene& scene_;
    const Fog& fog_;
    FrameBuffers& frame_;
    bool is_exact_;
    std::optional<FogBuffer> buffer_;
    PerThread<FogFinder> finders_;
};

}  // namespace

void apply_fog(const Stage& stage, FrameBuffers& frame, const ProgressCallback& progress) {
    FogPass(stage, frame).run(progress);
}

}  // namespace tehon
