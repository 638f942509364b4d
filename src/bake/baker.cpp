#include "bake/baker.h"

#include "bake/occlusion.h"
#include "bake/placement.h"
#include "bake/sites.h"
#include "bake/virtual_offset.h"
#include "base/per_thread.h"
#include "path/receiver.h"

namespace tehon {
namespace {

void move_out_of_geometry(const LightTransport& world, std::span<Site> sites) {
    const Mask lanes = lanes_below(int(sites.size()));
    Vec3 points(0);
    Float reach = 0;
    for_each_lane(lanes, [&](int lane) {
        set_lane(points, lane, sites[size_t(lane)].capture_point);
        reach.set(lane, 0.2f * world.scene.probes.bake->spacing * float(sites[size_t(lane)].scale));
    });
    points = capture_points(world.scene, world.tracer, world.surfaces, points, reach, lanes);
    for_each_lane(lanes, [&](int lane) { sites[size_t(lane)].capture_point = lane_of(points, lane); });
}

void capture(const LightTransport& world, PathTracer& tracer, int index, Site& site) {
    const BakeSettings& settings = *world.scene.probes.bake;
    const int samples = settings.samples;
    const UInt stream = stream_of(index, world.scene.render.seed ^ 0x70726f62U);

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
                projector.add(lane_of(arrival.direction, lane),
                              lane_of(arrival.light, lane) / float(samples));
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

ProbeData bake_probes(const LightTransport& world, const ProgressCallback& progress) {
    const BakeSettings& settings = *world.scene.probes.bake;
    ProbeData data{
        .origin = settings.bounds.low, .spacing = settings.spacing, .bricks = place_bricks(world.scene)};
    Sites sites(data);
    parallel_chunks(settings.virtual_offset ? sites.all.size() : 0, kLanes, [&](size_t begin, size_t end) {
        move_out_of_geometry(world, std::span(sites.all).subspan(begin, end - begin));
    });
    Progress baking(progress, "baking", sites.all.size());
    PerThread<PathTracer> tracers;
    parallel_for(sites.all.size(), [&](size_t i) {
        capture(world, tracers.local(world), int(i), sites.all[i]);
        baking.advance();
    });
    for (int i = 0; i < settings.dilation; ++i) sites.dilate();
    if (settings.top_level > 0) sites.repair_seams();

    data.probes.resize(data.bricks.size() * kBrickProbes);
    for (size_t i = 0; i < data.probes.size(); ++i) {
        data.probes[i] = sites.of_probe(i).probe;
        data.probes[i].cube_masks = cube_masks_at(sites, i);
        if (settings.sky_occlusion) data.sky.push_back(sites.of_probe(i).sky);
    }
    return data;
}

}  // namespace tehon
