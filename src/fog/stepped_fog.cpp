#include "fog/stepped_fog.h"

namespace tehon {
namespace {

/// Steps are taken this many at a time, so that memory does not grow with their number.
constexpr int kStepsAtOnce = 32;

Float offset_of(const Fog& fog, const FogRay& ray, float without_noise) {
    switch (fog.offset) {
        case FogOffset::kGradientNoise:
            return interleaved_gradient_noise({to_float(ray.pixel.x) + 0.5f, to_float(ray.pixel.y) + 0.5f});
        case FogOffset::kBayer: return bayer_offset(ray.pixel);
        case FogOffset::kNone: break;
    }
    return without_noise;
}

/// The oddities are the original's: the "extinction" grows along the ray and dims nothing, the step's
/// length is no factor, and samples behind walls count.
void accumulate(const Scene& scene, const AirVisibility& visibility, FogRay& r) {
    const Fog& fog = *scene.fog;
    const Light* main = scene.main_light();
    const int light = main != nullptr ? int(main - scene.lights.data()) : 0;
    const Vec3 step = r.ray.direction * (r.ray.far / float(fog.steps));
    Vec3 position = fma(step, offset_of(fog, r, 0), r.ray.origin);
    float extinction = 0;
    Float weight = 0;
    std::array<AirSample, kStepsAtOnce> samples;
    for (int first = 0; first < fog.steps; first += kStepsAtOnce) {
        const std::span<AirSample> batch =
            std::span(samples).first(size_t(min(kStepsAtOnce, fog.steps - first)));
        for (AirSample& sample : batch) {
            sample = {position, incidence(scene.convention, scene.lights[size_t(light)], position),
                      r.ray.active(), 1};
            position += step;
        }
        visibility(light, r, batch);
        for (const AirSample& sample : batch) {
            extinction += fog.accumulate.extinction;
            weight += sample.visibility * extinction * fog.accumulate.intensity;
            r.crosses_shadow_edge |= sample.visibility < 1;
        }
    }
    r.light = Vec3(fog.accumulate.color) * weight;
    r.transmittance = Vec3(1 - saturate(weight));
}

/// Light gathered over one step of uniform fog, for each unit of source (Hillaire 2015).
Float integrate_step(Float extinction, Float length) {
    return select(extinction > 0, -expm1(-extinction * length) / extinction, length);
}

void step_physically(const Scene& scene, const AirVisibility& visibility, FogRay& r) {
    const Fog& fog = *scene.fog;
    const Medium& medium = *fog.medium;
    const Span span = medium.span(r.ray.origin, r.ray.direction, r.hit_distance);
    const Mask lanes = r.ray.active() & span.filled();
    const Float length = keep(lanes, span.leave - span.enter) / float(fog.steps);
    const Float start = fma(offset_of(fog, r, 0.5f), length, keep(lanes, span.enter));
    const Vec3 through_step = exp(Vec3(-medium.extinction()) * length);
    const Vec3 gathered =
        each(medium.extinction(), [&](Float e) { return integrate_step(e, length); }) * medium.scattering;

    r.light = Vec3(0);
    r.transmittance = Vec3(1);
    std::array<AirSample, kStepsAtOnce> samples;
    std::array<Vec3, kStepsAtOnce> weights;
    for (int first = 0; first < fog.steps && any(lanes); first += kStepsAtOnce) {
        const std::span<AirSample> batch =
            std::span(samples).first(size_t(min(kStepsAtOnce, fog.steps - first)));
        for (size_t i = 0; i < batch.size(); ++i) {
            batch[i].position = r.ray.at(fma(float(first + int(i)), length, start));
            weights[i] = r.transmittance * gathered;
            r.transmittance *= through_step;
            r.light += weights[i] * scene.environment.ambient_probe[0];
        }
        for (size_t index = 0; index < scene.lights.size(); ++index) {
            const Light& light = scene.lights[index];
            if (light.mode == LightMode::kBaked) continue;
            for (AirSample& sample : batch) {
                sample.incidence = incidence(scene.convention, light, sample.position);
                sample.lanes = lanes & (sample.incidence.attenuation > 0);
                sample.visibility = 1;
            }
            visibility(int(index), r, batch);
            Vec3 sum(0);
            for (size_t i = 0; i < batch.size(); ++i) {
                const auto& [position, incoming, lit, share] = batch[i];
                sum = fma(weights[i],
                          keep(lit, medium.phase(dot(r.ray.direction, incoming.direction)) *
                                        incoming.attenuation * share),
                          sum);
                r.crosses_shadow_edge |= lit & (share < 1);
            }
            r.light += sum * light.intensity;
        }
    }
}

}  // namespace

Float interleaved_gradient_noise(Vec2 pixel_center) {
    return frac(52.9829189f * frac(fma(0.00583715f, pixel_center.y, 0.06711056f * pixel_center.x)));
}

Float bayer_offset(const Vector2<Int>& pixel) {
    static constexpr float kMatrix[] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    return gather(kMatrix, (pixel.y & 3) * 4 + (pixel.x & 3)) / 16;
}

void march_fog(const Scene& scene, const AirVisibility& visibility, FogRay& ray) {
    ray.crosses_shadow_edge = false;
    (scene.fog->model == FogModel::kAccumulate ? accumulate : step_physically)(scene, visibility, ray);
}

}  // namespace tehon
