#include "bake/baker.h"

#include "bake/occlusion.h"
#include "bake/placement.h"
#include "bake/virtual_offset.h"
#include "base/per_thread.h"
#include "path/receiver.h"

namespace tehon {
namespace {

void move_out_of_geometry(const LightTransport& world, std::span<Site* const> sites) {
    const Mask lanes = lanes_below(int(sites.size()));
    Vec3 points(0);
    Float reach = 0;
    for_each_lane(lanes, [&](int lane) {
        set_lane(points, lane, sites[size_t(lane)]->capture_point);
        reach.set(lane, 0.2f * world.scene.probes.bake->spacing * float(sites[size_t(lane)]->scale));
    });
    points = capture_points(world.scene, world.tracer, world.surfaces, points, reach, lanes);
    for_each_lane(lanes, [&](int lane) { sites[size_t(lane)]->capture_point = lane_of(points, lane); });
}

/// Each sample is also added to `kept`, unless that is null.
void capture_site(const LightTransport& world, const BakeSettings& settings, PathTracer& tracer, int index,
                  Site& site, std::vector<ProbeSample>* kept) {
    const int samples = settings.samples;
    const UInt stream = stream_of(index, settings.seed ^ 0x70726f62U);

    ShProjector projector;
    double back_faces = 0;
    for (int first = 0; first < samples; first += int(kWavePackets) * kLanes) {
        std::vector<Receivers> receivers;
        for (int sample = first; sample < samples && receivers.size() < kWavePackets; sample += kLanes) {
            receivers.push_back({lanes_below(samples - sample), site.capture_point, Vec3(0), stream,
                                 bits_as<UInt>(Int::iota() + sample)});
        }
        receive_light(world, tracer, receivers, !settings.sky_occlusion, [&](const Arrival& arrival) {
            for_each_lane(arrival.lanes, [&](int lane) {
                const ProbeSample sample{lane_of(arrival.direction, lane),
                                         lane_of(arrival.light, lane) / float(samples)};
                projector.add(sample.direction, sample.light);
                if (kept != nullptr) kept->push_back(sample);
                back_faces += arrival.back_face[lane];
            });
        });
    }
    site.probe = {.sh = projector.result(), .occlusion = light_occlusion(world, site.capture_point, stream)};
    site.back_faces = float(back_faces / samples);
    // The window that Unity's baker uses against ringing.
    for (size_t i = 1; i < kShTerms && settings.windowed; ++i)
        site.probe.sh[i] *= i < 4 ? 0.922066f : 0.731864f;
    if (settings.sky_occlusion)
        site.sky = sky_occlusion(world, site.capture_point, mix_bits(stream), samples);
}

uint32_t cube_masks_at(const Sites& sites, size_t probe) {
    uint32_t masks = ~0U;
    for (int o = 0; starts_cube(probe) && o < 8; ++o) {
        if (!sites.of_probe(probe + size_t(corner_offset(o))).is_usable()) masks &= ~(0x01010101U << o);
    }
    return masks;
}

}  // namespace

ProbeData lay_out_probes(const Scene& scene) {
    return {.origin = scene.probes.bake->bounds.low,
            .spacing = scene.probes.bake->spacing,
            .bricks = place_bricks(scene)};
}

ProbeBake::ProbeBake(ProbeData layout, const BakeSettings& settings, size_t custom_values, TaskStore& store,
                     Shard shard)
    : layout_(std::move(layout)),
      settings_(settings),
      sites_(layout_, custom_values),
      task_(store, "sites", sites_.all.size(), shard, [this](size_t i, const Task::Copy& copy) {
          Site& site = sites_.all[i];
          copy(&site.probe, sizeof(site.probe));
          copy(&site.sky, sizeof(site.sky));
          copy(&site.back_faces, sizeof(site.back_faces));
          if (!site.custom.empty()) copy(site.custom.data(), site.custom.size() * sizeof(Vec4f));
      }) {}

void ProbeBake::capture(const LightTransport& world, const ProgressCallback& progress) {
    const std::optional<CustomProbes>& custom = world.scene.probes.custom;
    // Up to a packet of sites is moved, and encoded, together.
    const int at_once = custom ? kLanes : clamp(16384 / settings_.samples, 1, kLanes);
    Progress baking(progress, "baking", task_.share_size());
    PerThread<PathTracer> tracers;
    task_.run_to_level(1, size_t(at_once), baking, [&](std::span<const size_t> items) {
        std::vector<Site*> sites;
        for (const size_t item : items) sites.push_back(&sites_.all[item]);
        if (settings_.virtual_offset) move_out_of_geometry(world, sites);
        std::vector<std::vector<ProbeSample>> samples(sites.size());
        for (size_t i = 0; i < sites.size(); ++i)
            capture_site(world, settings_, tracers.local(world), int(items[i]), *sites[i],
                         custom ? &samples[i] : nullptr);
        if (!custom) return;
        const CustomProbes::Values values = custom->encode(samples);
        for (size_t i = 0; i < sites.size(); ++i) {
            for (size_t v = 0; v < custom->value_count(); ++v)
                sites[i]->custom[v] = {lane_of(values[v], int(i)), 0};
        }
    });
}

Image ProbeBake::so_far() const {
    const auto across = size_t(ceil(sqrt(double(layout_.bricks.size()))));
    Image image(8 * int(across), 8 * int(across), {"R", "G", "B"});
    for (size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const size_t x = pixel % (8 * across), y = pixel / (8 * across), brick = y / 8 * across + x / 8;
        // The brick's four slices along z lie in the square's four quarters.
        const size_t probe = brick * kBrickProbes + x % 4 + y % 4 * 4 + (x / 4 % 2 + y / 4 % 2 * 2) * 16;
        for (int c = 0; c < 3; ++c)
            image.plane(c)[pixel] = brick < layout_.bricks.size() ? sites_.of_probe(probe).probe.sh[0][c] : 0;
    }
    return image;
}

ProbeData ProbeBake::finish() const {
    // On a copy, since a later checkpoint must hold the sites as they were captured.
    std::optional<Sites> mended;
    if (settings_.dilation > 0 || settings_.top_level > 0) mended.emplace(sites_);
    for (int i = 0; i < settings_.dilation; ++i) mended->dilate();
    if (settings_.top_level > 0) mended->repair_seams();
    const Sites& sites = mended ? *mended : sites_;

    ProbeData data = layout_;
    data.probes.resize(data.bricks.size() * kBrickProbes);
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const Site& site = sites.of_probe(i);
        data.probes[i] = site.probe;
        data.probes[i].cube_masks = cube_masks_at(sites, i);
        if (settings_.sky_occlusion) data.sky.push_back(site.sky);
        data.custom.insert(data.custom.end(), site.custom.begin(), site.custom.end());
    }
    return data;
}

}  // namespace tehon
