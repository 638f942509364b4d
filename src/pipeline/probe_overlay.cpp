#include "pipeline/probe_overlay.h"

#include "scene/probe_encoding.h"

namespace tehon {
namespace {

/// Generously: twice the ball's radius at its nearest depth.
Rect pixels_round(const Camera& camera, const Vec3f& center, float radius) {
    const float depth = camera.view_depth(center)[0];
    if (depth - radius < camera.near) return {};
    const Vec3d in_view = camera.view_from_world.point(Vec3d(center)),
                clip = camera.clip_from_view.point(in_view);
    const double w = camera.orthographic ? 1 : depth, reach = radius * abs(camera.clip_from_view[1][1]) *
                                                              camera.size.y /
                                                              (camera.orthographic ? 1 : depth - radius);
    const auto limited = [](double x) { return int(clamp(x, -1e6, 1e6)); };
    return {limited((1 + clip.x / w) * camera.size.x / 2 - reach),
            limited((1 - clip.y / w) * camera.size.y / 2 - reach), limited(2 * reach + 2),
            limited(2 * reach + 2)};
}

}  // namespace

ProbeOverlay::ProbeOverlay(const Stage& stage, FrameBuffers& frame)
    : stage_(stage), frame_(frame), tiles_(frame.region), balls_(tiles_.size()) {
    const ProbeSettings& settings = stage.scene.probes;
    const ProbeData& data = stage.probes->data();
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const Rect box = pixels_round(stage.scene.camera, data.position_of_probe(i) + settings.world_offset,
                                      settings.overlay_radius)
                             .within(frame.region);
        if (box.empty()) continue;
        const TileGrid touched(box);
        for (size_t t = 0; t < touched.size(); ++t)
            balls_[tiles_.index_of(touched[t])].emplace_back(i, box.within(touched[t].rect()));
    }
}

void ProbeOverlay::draw(const Tile& tile) const {
    for (const auto& [probe, box] : balls_[tiles_.index_of(tile)]) draw_ball(probe, box);
}

void ProbeOverlay::draw_ball(size_t probe, const Rect& box) const {
    const Camera& camera = stage_.scene.camera;
    const ProbeSettings& settings = stage_.scene.probes;
    const ProbeData& data = stage_.probes->data();
    const Vec3f center = data.position_of_probe(probe) + settings.world_offset;
    const Sh& stored = data.probes[probe].sh;
    const Sh sh = !data.is_usable(probe)                 ? Sh{Vec3f(1, 0, 0)}
                  : data.encoding == ProbeEncoding::kApv ? decode_apv(stored)
                                                         : stored;
    for (int y = box.y; y < box.bottom(); ++y) {
        for (int x = box.x; x < box.right(); x += kLanes) {
            const Ray ray = camera.ray({Float::iota() + (float(x) + 0.5f), float(y) + 0.5f});
            const Span span = span_in_ball(settings.overlay_radius, ray.origin - center, ray.direction);
            const Float depth = camera.device_depth(camera.view_depth(ray.at(span.enter)));
            const Vec3 color = evaluate_sh(sh, normalize(ray.at(span.enter) - center), settings.bands);
            for_each_lane(span.filled() & lanes_below(box.right() - x), [&](int lane) {
                const ptrdiff_t at =
                    ptrdiff_t{y - frame_.region.y} * frame_.region.width + x + lane - frame_.region.x;
                if (depth[lane] < frame_.depth.data()[at]) return;
                frame_.depth.data()[at] = depth[lane];
                for (int c = 0; c < 4; ++c) frame_.image.plane(c)[at] = c < 3 ? color[c][lane] : 1;
            });
        }
    }
}

}  // namespace tehon
