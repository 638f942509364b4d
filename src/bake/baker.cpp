#include "bake/baker.h"

#include <map>

#include "bake/virtual_offset.h"
#include "base/per_thread.h"
#include "path/receiver.h"
#include "probes/encoding.h"

namespace tehon {
namespace {

/// A probe is usable if no more than this share of its rays meet a back face.
constexpr float kMostBackFaces = 0.05f;

/// A grid point, which bricks share along their faces and which is baked once.
struct Site {
    Vector3<int> grid_point;
    Vec3f capture_point{};
    Sh sh{};
    float back_faces = 0;
};

std::vector<Brick> fill_with_bricks(const BakeSettings& settings) {
    const auto count = [&](int axis) {
        return max(1, int(ceil(settings.bounds.size()[axis] / (3 * settings.spacing) - 1e-4f)));
    };
    std::vector<Brick> bricks;
    for (int z = 0; z < count(2); ++z) {
        for (int y = 0; y < count(1); ++y) {
            for (int x = 0; x < count(0); ++x) bricks.push_back({{x, y, z}, 0});
        }
    }
    return bricks;
}

void capture(const LightTransport& world, PathTracer& tracer, int index, Site& site) {
    const int samples = world.scene.probes.bake->samples;
    const UInt stream = stream_of(index, world.scene.render.seed ^ 0x70726f62U);

    ShProjector projector;
    double back_faces = 0;
    for (int first = 0; first < samples; first += int(kWavePackets) * kLanes) {
        std::vector<Receivers> receivers;
        for (int sample = first; sample < samples && receivers.size() < kWavePackets; sample += kLanes) {
            receivers.push_back({lanes_below(samples - sample), site.capture_point, Vec3(0), stream,
                                 bits_as<UInt>(Int::iota() + sample)});
        }
        receive_light(world, tracer, receivers, [&](const Arrival& arrival) {
            for_each_lane(arrival.lanes, [&](int lane) {
                projector.add(lane_of(arrival.direction, lane),
                              lane_of(arrival.light, lane) / float(samples));
                back_faces += arrival.back_face[lane];
            });
        });
    }
    site.sh = projector.result();
    site.back_faces = float(back_faces / samples);
}

}  // namespace

ProbeData bake_probes(const LightTransport& world, const ProgressCallback& progress) {
    const BakeSettings& settings = *world.scene.probes.bake;
    ProbeData data{settings.bounds.low, settings.spacing, settings.encoding, fill_with_bricks(settings), {}};
    std::vector<Site> sites;
    std::vector<int> site_of;
    std::map<std::array<int, 3>, int> known;
    for (const Brick& brick : data.bricks) {
        for (int probe = 0; probe < kBrickProbes; ++probe) {
            const Vector3<int> p = brick.grid_point(probe);
            const auto [entry, is_new] = known.try_emplace({p.x, p.y, p.z}, int(sites.size()));
            if (is_new) sites.push_back({p, data.position_of(p)});
            site_of.push_back(entry->second);
        }
    }

    parallel_chunks(settings.virtual_offset ? sites.size() : 0, kLanes, [&](size_t begin, size_t end) {
        const Mask lanes = lanes_below(int(end - begin));
        Vec3 points(0);
        for_each_lane(lanes,
                      [&](int lane) { set_lane(points, lane, sites[begin + size_t(lane)].capture_point); });
        points =
            capture_points(world.scene, world.tracer, world.surfaces, points, 0.2f * settings.spacing, lanes);
        for_each_lane(lanes,
                      [&](int lane) { sites[begin + size_t(lane)].capture_point = lane_of(points, lane); });
    });
    Progress baking(progress, "baking", sites.size());
    PerThread<PathTracer> tracers;
    parallel_for(sites.size(), [&](size_t i) {
        capture(world, tracers.local(world), int(i), sites[i]);
        baking.advance();
    });

    data.probes.resize(site_of.size());
    for (size_t i = 0; i < site_of.size(); ++i) {
        const Sh& sh = sites[size_t(site_of[i])].sh;
        data.probes[i].sh = settings.encoding == ProbeEncoding::kApv ? quantize_apv(encode_apv(sh)) : sh;
        const bool starts_cube = (i & 3) != 3 && (i >> 2 & 3) != 3 && (i >> 4 & 3) != 3;
        for (size_t o = 0; starts_cube && o < 8; ++o) {
            const Site& corner = sites[size_t(site_of[i + (o & 1) + (o >> 1 & 1) * 4 + (o >> 2) * 16])];
            if (corner.back_faces > kMostBackFaces) data.probes[i].cube_masks &= ~(0x01010101U << o);
        }
    }
    return data;
}

}  // namespace tehon
