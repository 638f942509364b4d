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

ProbeOverlay::ProbeOverlay(const Scene& scene, const ProbeData& data, const Rect& region)
    : scene_(scene), data_(data), tiles_(region), balls_(tiles_.size()) {
    const ProbeSettings& settings = scene.probes;
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const Rect box = pixels_round(scene.camera, data.position_of_probe(i) + settings.world_offset,
                                      settings.overlay_radius)
                             .within(region);
        if (box.empty()) continue;
        const TileGrid touched(box);
        for (size_t t = 0; t < touched.size(); ++t) balls_[tiles_.index_of(touched[t])].emplace_back(i, box);
    }
}

void ProbeOverlay::draw(TileImage& image, Float* depths) const {
    for (const auto& [probe, box] : balls_[tiles_.index_of(image.tile)]) draw_ball(probe, box, image, depths);
}

void ProbeOverlay::draw_ball(size_t probe, const Rect& box, TileImage& image, Float* depths) const {
    const Camera& camera = scene_.camera;
    const ProbeSettings& settings = scene_.probes;
    const Vec3f center = data_.position_of_probe(probe) + settings.world_offset;
    const Sh& stored = data_.probes[probe].sh;
    const Sh sh = !data_.is_usable(probe)                 ? Sh{Vec3f(1, 0, 0)}
                  : data_.encoding == ProbeEncoding::kApv ? decode_apv(stored)
                                                          : stored;
    for (int packet = 0; packet < kTilePackets; ++packet) {
        if (image.tile.rect_of(packet).within(box).empty()) continue;
        const Ray ray = camera.ray(centers_of(image.tile.pixels_of(packet)));
        const Span span = span_in_ball(settings.overlay_radius, ray.origin - center, ray.direction);
        const Float depth = camera.device_depth(camera.view_depth(ray.at(span.enter)));
        const Mask lanes = span.filled() & (depth >= depths[packet]);
        const Vec3 color = evaluate_sh(sh, normalize(ray.at(span.enter) - center), settings.bands);
        assign(lanes, depths[packet], depth);
        image.colors().set(packet, select(lanes, Vec4{color, 1}, image.colors().get(packet)));
    }
}

}  // namespace tehon
