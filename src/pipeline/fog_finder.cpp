#include "pipeline/fog_finder.h"

#include "base/cost.h"
#include "path/medium_sampling.h"

namespace tehon {

FogFinder::FogFinder(const Stage& stage) : stage_(stage) {
    if (stage.scene.render.is_exact(Term::kFog)) tracer_.emplace(*stage.transport);
}

FogColor FogFinder::find(const FogRay& ray, UInt stream, TermLog* log) {
    stream_ = stream;
    return tracer_ ? trace(ray) : march_fog(stage_.scene, *this, ray, log);
}

void FogFinder::find_shadows(int index, std::span<AirSample> samples) {
    const Light& light = stage_.scene.lights[size_t(index)];
    if (!stage_.casts_shadows(light)) return;
    if (const LightMaps* maps = stage_.maps_of(index)) {
        maps->find_visibility(samples, light.shadow_strength);
        add_cost(Cost::kShadowLookups, samples.size() * kLanes);
        return;
    }
    queries_.clear();
    for (const AirSample& sample : samples) {
        const Incidence toward = incidence(stage_.scene.convention, light, sample.position);
        // By the position, so that a sample's noise does not depend on which steps its neighbours skip.
        const UInt stream =
            mix_bits(stream_ + bits_as<UInt>(sample.position.x + sample.position.y + sample.position.z));
        queries_.push_back({sample.lanes, sample.position, toward.direction, toward.distance, stream, 1});
    }
    stage_.find_shadows(index, queries_);
    for (size_t i = 0; i < samples.size(); ++i) samples[i].visibility = queries_[i].visibility;
}

std::optional<Vec3> FogFinder::ambient(const Vec3& position, Mask lanes) const {
    if (!stage_.probes) return {};
    const Sh& sky = stage_.scene.environment.ambient_probe;
    const ProbeCube cube = stage_.probes->locate(position, Vec3(0), Vec3(0), 0, lanes);
    if (none(cube.found)) return sky[0];
    return select(cube.found,
                  (stage_.probes->blend(cube).sh[0] + stage_.probes->sky_light(cube, Vec3(0), {sky[0]})) *
                      stage_.scene.probes.intensity,
                  Vec3(sky[0]));
}

FogColor FogFinder::trace(const FogRay& r) {
    const RenderSettings& settings = stage_.scene.render;
    const Medium& medium = *stage_.scene.medium();
    const Ray ray = Ray{r.ray.origin, r.ray.direction, 0, r.hit_distance}.only(r.ray.active());
    const int samples = settings.term_samples;
    FogColor sum{Vec3(0), mean_transmittance(medium, ray, stream_, samples), 1};
    std::vector<PathStart> starts;
    for (int first = 0; first < samples; first += int(kWavePackets)) {
        starts.clear();
        for (int sample = first; sample < min(samples, first + int(kWavePackets)); ++sample)
            starts.push_back({ray, mix_bits(stream_ + 2U), uint32_t(sample)});
        const std::span<const PathRadiance> paths =
            tracer_->trace(starts, {.max_bounces = settings.max_bounces, .medium_only = true});
        for (int lane = 0; lane < kLanes; ++lane) {
            Vec3f light(0);
            for (size_t i = 0; i < starts.size(); ++i) light += paths[i * kLanes + size_t(lane)].total();
            set_lane(sum.light, lane, lane_of(sum.light, lane) + light / float(samples));
        }
    }
    return sum;
}

}  // namespace tehon
