#include "pipeline/side_channels.h"

#include "pipeline/aovs.h"
#include "pipeline/fragment_marks.h"

namespace tehon {

SideChannels::SideChannels(const Scene& scene, const Passes& passes, FrameBuffers& frame, TileImage& image)
    : scene_(scene), passes_(passes), frame_(frame), image_(image) {
    for (const Aov aov : scene.render.aovs)
        aov_starts_.push_back(aov_starts_.back() + channel_names(aov).size());
}

void SideChannels::clear(const ColorTarget& target) {
    if (frame_.is_marked()) {
        for (Float* plane : {image_.fragility(), image_.marks(), image_.edge_keys()}) fill_tile(plane, 0);
    }
    for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
        for (int packet = 0; packet < kTilePackets; ++packet) {
            const AovValues values =
                background_values(scene_.render.aovs[i], scene_, target.background(packet));
            for (size_t c = aov_starts_[i]; c < aov_starts_[i + 1]; ++c)
                image_.plane(c)[packet] = values[c - aov_starts_[i]];
        }
    }
}

void SideChannels::write(const Fragment& fragment, int packet, Int samples, const Contribution* blended) {
    const Mask lanes = (samples & 1) != 0;
    if (aov_starts_.size() > 1) write_aovs(fragment, packet, lanes, blended);
    if (scene_.render.inspects) log_inspected_pixel(fragment, samples != 0, blended);
    if (!frame_.is_marked()) return;
    Float &fragility = image_.fragility()[packet], &key = image_.edge_keys()[packet];
    assign(lanes, fragility, max(fragility, own_fragility(passes_, fragment)));
    if (scene_.render.msaa > 1)
        mark_silhouette(packet, (samples != 0) & (samples != (1 << scene_.render.msaa) - 1));
    assign(lanes, image_.marks()[packet], to_float(fragment.mark));
    // Edges behind a blended surface still show.
    assign(lanes, key, edge_key(fragment) ^ (blended != nullptr ? key : 0));
}

void SideChannels::mark_silhouette(int packet, Mask lanes) {
    if (frame_.is_marked()) assign(lanes, image_.fragility()[packet], float(Fragility::kSilhouette));
}

[[gnu::noinline]] void SideChannels::write_aovs(const Fragment& fragment, int packet, Mask lanes,
                                                const Contribution* blended) {
    for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
        const Aov aov = scene_.render.aovs[i];
        if (is_of_march(aov)) continue;
        AovValues values = aov_values(aov, scene_, fragment);
        for (size_t c = 0; c < aov_starts_[i + 1] - aov_starts_[i]; ++c) {
            Float& held = image_.plane(aov_starts_[i] + c)[packet];
            if (blended != nullptr && is_radiometric(aov))
                values[c] = (aov == Aov::kDirect ? blended->direct : blended->indirect)[int(c)] +
                            held * blended->through[int(c)];
            assign(lanes, held, values[c]);
        }
    }
}

void SideChannels::write_march(const March& march, int packet, Mask lanes) {
    for (size_t i = 0; i + 1 < aov_starts_.size(); ++i) {
        const Aov aov = scene_.render.aovs[i];
        if (is_of_march(aov))
            assign(lanes, image_.plane(aov_starts_[i])[packet],
                   aov == Aov::kLastDistance ? march.last_step
                                             : to_float(aov == Aov::kLoop ? march.loop : march.ending));
    }
}

[[gnu::noinline]] void SideChannels::log_inspected_pixel(const Fragment& fragment, Mask lanes,
                                                         const Contribution* blended) {
    const Rect& crop = scene_.render.crop;
    for_each_lane(lanes & (fragment.pixel.x == crop.x) & (fragment.pixel.y == crop.y), [&](int lane) {
        const Instance& instance = scene_.instances[size_t(fragment.surface.instance[lane])];
        const Material& material = scene_.material_of(instance);
        TermLog log = fragment.log;
        if (blended != nullptr) {
            log.write("blend_adds", blended->direct + blended->indirect, lanes);
            log.write("blend_keeps", blended->through, lanes);
        }
        frame_.pixel_log.push_back(log_of_lane(
            log, lane,
            fmt::format("object {}, material {} ({}){}", scene_.object_of(instance).name, material.name,
                        material.type_name(),
                        passes_[fragment.pass[lane]].tag == PassTag::kOutline ? ", outline" : "")));
    });
}

}  // namespace tehon
