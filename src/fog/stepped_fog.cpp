#include "fog/stepped_fog.h"

#include "base/cost.h"

namespace tehon {
namespace {

/// Steps are taken this many at a time, so that memory does not grow with their number.
constexpr int kStepsAtOnce = 64;

std::string step_name(int step) { return fmt::format("step {}", step); }

/// The oddities are the original's: the "extinction" grows along the ray and dims nothing, the step's
/// length is no factor, and samples behind walls count.
FogColor accumulate(const Scene& scene, Air& air, const FogRay& r, TermLog* log) {
    const Fog& fog = *scene.fog;
    const Fog::Accumulate& settings = fog.accumulate;
    const int light = scene.main_light() != nullptr ? int(scene.main_light() - scene.lights.data()) : 0;
    const Float length = r.ray.far / float(fog.steps), offset = offset_in_step(fog, r.pixel, 0);
    const Float s = settings.falloff_step ? *settings.falloff_step : length;
    const Float growth =
        settings.falloff ? 1 / (settings.falloff->x + settings.falloff->y * s + settings.falloff->z * s * s)
                         : settings.extinction;
    const Vec3 step = r.ray.direction * length;
    Vec3 position = fma(step, offset, r.ray.origin);
    Float extinction = 0, weight = 0, shadowed = 0;
    std::array<AirSample, kStepsAtOnce> samples;
    for (int first = 0; first < fog.steps; first += kStepsAtOnce) {
        size_t count = 0;
        for (int i = first; i < min(first + kStepsAtOnce, fog.steps); ++i, position += step) {
            const Mask lanes = r.ray.active() &
                               (Mask(!fog.stops_at_depth) | ((float(i) + offset) * length < r.hit_distance));
            if (any(lanes)) samples[count++] = {position, lanes, 1};
        }
        air.find_shadows(light, std::span(samples).first(count));
        add_cost(Cost::kFogSteps, count * kLanes);
        for (size_t i = 0; i < count; ++i) {
            const auto& [at, lanes, visibility] = samples[i];
            extinction += growth;
            weight += keep(lanes, visibility * extinction * settings.intensity);
            shadowed += keep(lanes, 1 - visibility);
            if (log == nullptr) continue;
            log->write("position", at, lanes, step_name(first + int(i)));
            log->write("visibility", visibility, lanes, step_name(first + int(i)));
            log->write("weight", weight, lanes, step_name(first + int(i)));
        }
    }
    return {Vec3(settings.color) * weight, Vec3(1 - weight), shadowed};
}

class Stepper {
public:
    Stepper(const Scene& scene, Air& air, const FogRay& r, TermLog* log)
        : scene_(scene), fog_(*scene.fog), medium_(*fog_.medium), air_(air), ray_(r.ray), log_(log) {
        // Stopping at the depth keeps the steps that the whole range would have.
        const Span span =
            medium_.span(ray_.origin, ray_.direction, fog_.stops_at_depth ? kInfinity : r.hit_distance);
        lanes_ = ray_.active() & span.filled();
        length_ = keep(lanes_, span.leave - span.enter) / float(fog_.steps);
        start_ = fma(offset_in_step(fog_, r.pixel, 0.5f), length_, keep(lanes_, span.enter));
        end_ = keep(lanes_, fog_.stops_at_depth ? r.hit_distance : kInfinity);
    }

    FogColor march() {
        for (first_ = 0; first_ < fog_.steps && any(lanes_); first_ += kStepsAtOnce) {
            count_ = min(kStepsAtOnce, fog_.steps - first_);
            add_cost(Cost::kFogSteps, size_t(count_) * size_t(count(lanes_)));
            weigh_steps();
            for (size_t light = 0; light < scene_.lights.size(); ++light) {
                if (scene_.lights[light].mode != LightMode::kBaked) add_light(int(light));
            }
        }
        return result_;
    }

private:
    struct Segment {
        Vec3 through;   ///< Its transmittance.
        Vec3 gathered;  ///< The light that it gives for each unit that it is lit by.
    };

    Float distance_of(int step) const { return fma(float(first_ + step), length_, start_); }

    Segment segment_of(Float density) const {
        const Float thickness = density * length_;
        const Vec3 through = exp(Vec3(-medium_.extinction()) * thickness);
        // The conserving form is Hillaire's (2015).
        const Vec3 gathered =
            fog_.integration == FogIntegration::kConserving
                ? each(Vec3(medium_.extinction()), [&](Float e) { return decaying_integral(e, thickness); })
            : fog_.integration == FogIntegration::kBefore ? Vec3(thickness)
                                                          : through * thickness;
        return {through, gathered * medium_.scattering};
    }

    /// Also adds the ambient light.
    void weigh_steps() {
        const bool is_uniform = medium_.is_uniform() && !fog_.stops_at_depth,
                   ambient_varies = air_.ambient_varies();
        Segment segment = segment_of(1);
        Vec3 transmittance = result_.transmittance, total(0);
        for (int i = 0; i < count_; ++i) {
            if (!is_uniform)
                segment =
                    segment_of(keep(distance_of(i) < end_, medium_.density(ray_.at(distance_of(i)), lanes_)));
            weights_[i] = transmittance * segment.gathered;
            transmittance *= segment.through;
            total += weights_[i];
            if (log_ == nullptr) continue;
            log_->write("distance", distance_of(i), lanes_, step_name(first_ + i));
            log_->write("transmittance", transmittance, lanes_, step_name(first_ + i));
        }
        result_.transmittance = transmittance;
        if (!ambient_varies) result_.light += total * air_.ambient(ray_.origin, lanes_);
        for (int i = 0; i < count_ && ambient_varies; ++i)
            result_.light += weights_[i] * air_.ambient(ray_.at(distance_of(i)), lanes_);
    }

    /// Of the fog between a sample and a light. The user's density is stepped through.
    Vec3 dimming(const Light& light, const AirSample& sample) const {
        const Incidence toward = incidence(scene_.convention, light, sample.position);
        const Span span = medium_.span(sample.position, toward.direction, toward.distance);
        if (!medium_.density_function)
            return medium_.transmittance_of(medium_.thickness(sample.position, toward.direction, span));
        const Float length = max(span.leave - span.enter, 0) / float(fog_.steps);
        Float sum = 0;
        for (int i = 0; i < fog_.steps; ++i)
            sum += medium_.density(
                fma(toward.direction, fma(float(i) + 0.5f, length, span.enter), sample.position),
                sample.lanes & (length > 0));
        return medium_.transmittance_of(sum * length);
    }

    void add_light(int index) {
        const Light& light = scene_.lights[size_t(index)];
        const Span lit = lit_span(light, ray_.origin, ray_.direction).within({-kInfinity, end_});
        const Float sun_phase = medium_.phase(dot(ray_.direction, Vec3(-light.direction)));
        std::array<AirSample, kStepsAtOnce> samples;
        std::array<Float, kStepsAtOnce> strengths;
        std::array<int, kStepsAtOnce> steps;
        size_t count = 0;
        for (int i = 0; i < count_; ++i) {
            const Float t = distance_of(i);
            const Mask lanes = (t >= lit.enter) & (t < lit.leave);
            if (none(lanes)) continue;
            const Vec3 position = ray_.at(t);
            Float strength = sun_phase;
            if (light.type != LightType::kDirectional) {
                const Incidence toward = incidence(scene_.convention, light, position);
                strength = medium_.phase(dot(ray_.direction, toward.direction)) * toward.attenuation;
            }
            strengths[count] = keep(lanes, strength);
            samples[count] = {position, strengths[count] > 0, 1};
            steps[count++] = i;
        }
        air_.find_shadows(index, std::span(samples).first(count));
        Vec3 sum(0);
        Float shadowed = 0;
        for (size_t i = 0; i < count; ++i) {
            const AirSample& sample = samples[i];
            const Vec3& weight = weights_[size_t(steps[i])];
            sum = fma(fog_.dims_light ? weight * dimming(light, sample) : weight,
                      keep(sample.lanes, strengths[i] * sample.visibility), sum);
            shadowed += keep(sample.lanes, 1 - sample.visibility);
            if (log_ != nullptr) [[unlikely]]
                log_->write(light.name + ".visibility", sample.visibility, sample.lanes,
                            step_name(first_ + steps[i]));
        }
        result_.light += sum * light.intensity;
        result_.shadowed += shadowed;
    }

    const Scene& scene_;
    const Fog& fog_;
    const Medium& medium_;
    Air& air_;
    const Ray ray_;
    TermLog* log_;
    Mask lanes_;
    Float length_, start_, end_;
    int first_ = 0, count_ = 0;
    std::array<Vec3, kStepsAtOnce> weights_;
    FogColor result_;
};

}  // namespace

FogColor march_fog(const Scene& scene, Air& air, const FogRay& ray, TermLog* log) {
    return scene.fog->model == FogModel::kAccumulate ? accumulate(scene, air, ray, log)
                                                     : Stepper(scene, air, ray, log).march();
}

FogColor blended(const Fog& fog, FogColor buffer) {
    if (fog.model != FogModel::kAccumulate) return buffer;
    const Float alpha = saturate(1 - buffer.transmittance.x);
    if (fog.accumulate.blend == FogBlend::kAlpha) buffer.light *= alpha;
    buffer.transmittance = Vec3(fog.accumulate.blend == FogBlend::kAdditive ? 1 : 1 - alpha);
    return buffer;
}

}  // namespace tehon
