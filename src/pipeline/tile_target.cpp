#include "pipeline/tile_target.h"

#include "pipeline/marks_pass.h"

namespace tehon {
namespace {

TEHON_INLINE Vec4 read_color(const Float* planes, int packet) {
    return {{planes[packet], planes[kTilePackets + packet], planes[2 * kTilePackets + packet]},
            planes[3 * kTilePackets + packet]};
}

TEHON_INLINE void write_color(Float* planes, int packet, const Vec4& color) {
    for (int c = 0; c < 3; ++c) planes[c * kTilePackets + packet] = color.xyz[c];
    planes[3 * kTilePackets + packet] = color.w;
}

}  // namespace

Vec4 stored_in_target(const RenderSettings& settings, const Vec4& color) {
    const auto& [rgb, alpha] = color;
    switch (settings.target) {
        case Precision::kHalf:
            return {each(rgb, [](Float x) { return truncate_to_small_float(x, 10); }),
                    truncate_to_small_float(alpha, 10)};
        case Precision::kR11G11B10: {
            const Vec3 positive = upper(Vec3(0), rgb);
            return {{truncate_to_small_float(positive.x, 6), truncate_to_small_float(positive.y, 6),
                     truncate_to_small_float(positive.z, 5)},
                    alpha};
        }
        case Precision::kEightBit:
            return {each(rgb,
                         [&](Float x) {
                             return settings.gamma ? quantize(x, 8)
                                                   : linear_from_srgb(quantize(srgb_from_linear(x), 8));
                         }),
                    quantize(alpha, 8)};
        case Precision::kFloat: break;
    }
    return color;
}

Vec4 TileTarget::rounded(const Vec4& color) const {
    if (!scene_.render.canvas) return stored_in_target(scene_.render, color);
    return {each(color.xyz, [](Float x) { return quantize(x, 8); }), quantize(color.w, 8)};
}

void TileTarget::convert_colors(Vec3 (*convert)(const Vec3&)) {
    for (int packet = 0; packet < kTilePackets && scene_.render.canvas; ++packet) {
        const Vec4 color = read_color(color_planes(0), packet);
        write_color(color_planes(0), packet, {convert(color.xyz), color.w});
    }
}

TileTarget::TileTarget(const Scene& scene, FrameBuffers& frame)
    : scene_(scene),
      frame_(frame),
      samples_(scene.render.msaa),
      channels_(frame.image.channels().size()),
      aov_starts_{4},
      planes_((channels_ + 4 * size_t(samples_) - 3) * kTilePackets) {
    for (const Aov aov : scene.render.aovs)
        aov_starts_.push_back(aov_starts_.back() + channel_names(aov).size());
}

void TileTarget::clear(const Tile& tile) {
    tile_ = tile;
    std::fill(plane(aov_starts_.back()), plane(channels_) + kTilePackets, 0.f);
    const Environment& environment = scene_.environment;
    const std::optional<Display>& canvas = scene_.render.canvas;
    // A plain colour is a clear, which no shader tone-maps.
    const Vec3 clear = canvas ? srgb_from_linear(Vec3(environment.color)) : Vec3(environment.color);
    Vec4 background = rounded(environment.transparent ? Vec4{} : Vec4{clear, 1});
    for (int packet = 0; packet < kTilePackets; ++packet) {
        if (environment.panorama && !environment.transparent) {
            const Vec3 sky =
                environment.radiance(scene_.camera.ray(centers_of(tile.pixels_of(packet))).direction);
            background = rounded({canvas ? canvas->encode(sky) : sky, 1});
        }
        for (int sample = 0; sample < samples_; ++sample)
            write_color(color_planes(sample), packet, background);
        for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
            const AovValues values = background_values(
                scene_.render.aovs[i], scene_, canvas ? linear_from_srgb(background.xyz) : background.xyz);
            for (size_t c = aov_starts_[i]; c < aov_starts_[i + 1]; ++c)
                plane(c)[packet] = values[c - aov_starts_[i]];
        }
    }
}

void TileTarget::write(const Fragment& fragment, int packet, Int coverage, bool blends) {
    coverage = keep(fragment.surface.valid, coverage);
    const Vec3& behind = fragment.shaded.see_through;
    Vec3 color = fragment.color;
    if (const std::optional<Display>& canvas = scene_.render.canvas) {
        // The shader encodes its colour, and the blend's factor comes after that.
        const Vec3 factor = blends ? fragment.source_factor : Vec3(1);
        color = canvas->encode(color / upper(factor, Vec3(1e-30f))) * factor;
    }
    for (int sample = 0; sample < samples_; ++sample) {
        const Vec4 stored = read_color(color_planes(sample), packet);
        Vec4 result = blends ? Vec4{color + stored.xyz * behind, 1 - (1 - stored.w) * saturate(mean(behind))}
                             : Vec4{color, 1};
        if (scene_.render.target != Precision::kFloat) result = rounded(result);
        write_color(color_planes(sample), packet, select((coverage & (1 << sample)) != 0, result, stored));
    }
    // The other layers show the first sample, and the last surface drawn on it.
    if (aov_starts_.size() > 1) write_aovs(fragment, packet, (coverage & 1) != 0, blends);
    if (frame_.is_marked()) write_marks(fragment, packet, coverage, blends);
    if (scene_.render.inspects) log_inspected_pixel(fragment, coverage != 0);
}

void TileTarget::write_aovs(const Fragment& fragment, int packet, Mask lanes, bool blends) {
    for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
        const Aov aov = scene_.render.aovs[i];
        if (is_of_march(aov)) continue;
        const AovValues values = aov_values(aov, scene_, fragment);
        for (size_t c = 0; c < aov_starts_[i + 1] - aov_starts_[i]; ++c) {
            Float& stored = plane(aov_starts_[i] + c)[packet];
            assign(lanes, stored,
                   blends && is_radiometric(aov) ? values[c] + stored * fragment.shaded.see_through[int(c)]
                                                 : values[c]);
        }
    }
}

void TileTarget::write_march(const March& march, int packet, Mask lanes) {
    for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
        const Aov aov = scene_.render.aovs[i];
        if (is_of_march(aov))
            assign(lanes, plane(aov_starts_[i])[packet],
                   aov == Aov::kLastDistance ? march.last_step
                                             : to_float(aov == Aov::kLoop ? march.loop : march.ending));
    }
}

void TileTarget::write_marks(const Fragment& fragment, int packet, Int coverage, bool blends) {
    const Mask lanes = (coverage & 1) != 0;
    Float &fragile = plane(channels_ - 2)[packet], &key = plane(channels_)[packet];
    assign(lanes, fragile, max(fragile, own_fragility(scene_, fragment)));
    assign((coverage != 0) & (coverage != (1 << samples_) - 1), fragile, float(Fragility::kSilhouette));
    assign(lanes, plane(channels_ - 1)[packet], to_float(fragment.surface.instance + 1));
    // Edges behind a blended surface still show.
    assign(
        lanes, key,
        blends ? bits_as<Float>(bits_as<Int>(key) ^ bits_as<Int>(edge_key(fragment))) : edge_key(fragment));
}

void TileTarget::log_inspected_pixel(const Fragment& fragment, Mask lanes) {
    for_each_lane(
        lanes & (fragment.pixel.x == scene_.render.crop.x) & (fragment.pixel.y == scene_.render.crop.y),
        [&](int lane) {
            const Instance& instance = scene_.instances[size_t(fragment.surface.instance[lane])];
            const Material& material = scene_.material_of(instance);
            frame_.pixel_log.push_back(log_of_lane(
                fragment.log, lane,
                fmt::format("object {}, material {} ({}){}", scene_.object_of(instance).name, material.name,
                            material.type_name(), material.is_hull ? ", outline" : "")));
        });
}

void TileTarget::store(const SampleBuffer& depths) {
    for (int packet = 0; packet < kTilePackets && samples_ > 1; ++packet) {
        Vec4 sum = read_color(color_planes(0), packet);
        for (int sample = 1; sample < samples_; ++sample)
            sum = sum + read_color(color_planes(sample), packet);
        write_color(color_planes(0), packet, rounded(sum * (1 / float(samples_))));
    }
    convert_colors(linear_from_srgb);
    for (size_t c = 0; c < channels_; ++c)
        store_tile(plane(c), tile_, frame_.region, frame_.image.plane(int(c)));
    if (frame_.depth.size() > 0) store_tile(depths.depths(), tile_, frame_.region, frame_.depth.data());
    if (frame_.is_marked()) store_tile(plane(channels_), tile_, frame_.region, frame_.edge_keys.data());
    finish_storing();
}

void TileTarget::load() {
    for (size_t c = 0; c < channels_; ++c)
        load_tile(frame_.image.plane(int(c)), frame_.region, tile_, plane(c));
    convert_colors(srgb_from_linear);
    for (int sample = 1; sample < samples_; ++sample)
        std::copy_n(plane(0), 4 * kTilePackets, color_planes(sample));
}

}  // namespace tehon
