// Lookups take shorter ways where a packet's lanes agree. No lane may notice.
#include <random>

#include "probes/probe_volume.h"
#include "shadows/shadow_map.h"
#include "support/support.h"

using namespace tehon;

TEST_CASE("a lane's blend of probes is the same among neighbours as among strangers") {
    std::mt19937 random(3);
    std::uniform_real_distribution<float> unit;
    const auto data = std::make_shared<ProbeData>(
        ProbeData{.bricks = {{{0, 0, 0}, 0}}, .probes = std::vector<Probe>(kBrickProbes)});
    // Linear in space, so that a trilinear blend gives it back.
    const auto field = [](const Vec3f& p, int term) { return p * float(term + 1) + Vec3f(0.1f); };
    for (size_t i = 0; i < data->probes.size(); ++i) {
        for (int term = 0; term < kShTerms; ++term)
            data->probes[i].sh[size_t(term)] = field(data->position_of_probe(i), term);
        data->probes[i].occlusion[3] = data->position_of_probe(i).y / 3;
    }
    const ProbeVolume volume(data, {});
    const auto blend_at = [&](const Vec3& p) {
        return volume.blend(volume.locate(p, Vec3(0), Vec3(0), 0, true));
    };
    for (const Vec3f reach : {Vec3f(1, 1, 1), Vec3f(1, 2, 1), Vec3f(3, 3, 3)}) {
        Vec3 points(0);
        for (int lane = 0; lane < kLanes; ++lane)
            set_lane(points, lane, Vec3f(unit(random), unit(random), unit(random)) * reach);
        const ProbeBlend together = blend_at(points);
        for (int lane = 0; lane < kLanes; ++lane) {
            const Vec3f point = lane_of(points, lane);
            const ProbeBlend alone = blend_at(point);
            for (size_t term = 0; term < kShTerms; ++term) {
                CHECK(lane_of(together.sh[term], lane) == first(alone.sh[term]));
                CHECK_VECTOR(first(alone.sh[term]), field(point, int(term)), 2e-5);
            }
            CHECK_NEAR(together.occlusion.w[lane], point.y / 3, 1e-6);
        }
    }
}

TEST_CASE("a soft shadow's edge is the integral of its tent, and exactly 0 or 1 beyond") {
    const auto [filter, radius] =
        GENERATE(std::pair(ShadowFilter::kMedium, 2.5), std::pair(ShadowFilter::kHigh, 3.5));
    const bool is_upright = GENERATE(false, true);
    constexpr int kSide = 32, kEdge = 15;
    ShadowMap map({Matrix(), kSide, 1});
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; x += kLanes)
            map.store(x, y, select((is_upright ? Int::iota() + x : y) < kEdge, Float(0.9f), 0.1f), kLanes);
    }
    map.repeat_edges();
    for (float along = 0; along < kSide; along += 0.37f) {
        const double past = clamp(double{along} - kEdge, -radius, radius) / radius;
        const double expected = 0.5 + past - past * abs(past) / 2;
        const Float across = Float::iota() * 1.9f;
        const Float lit =
            map.visibility(is_upright ? Vec3(along, across, 0.5f) : Vec3(across, along, 0.5f), filter, true);
        for (int lane = 0; lane < kLanes; ++lane) CHECK_NEAR(lit[lane], expected, abs(past) == 1 ? 0 : 1e-6);
    }
}
