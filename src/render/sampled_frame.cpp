#include "render/sampled_frame.h"

#include "base/per_thread.h"
#include "base/stopwatch.h"
#include "pipeline/aovs.h"
#include "pipeline/ray_shader.h"
#include "render/sample_film.h"

namespace tehon {
namespace {

constexpr int kWavePaths = int(kWavePackets) * kLanes;
/// A thread takes about this many paths at a time.
constexpr int kUnitPaths = 8 * kWavePaths;

/// The pixels of the crop, counted row by row, that are `offset` after number `first`.
Pixels pixels_after(const Rect& crop, size_t first, Int offset) {
    const Float along = to_float(offset + int(first % size_t(crop.width)));
    const Float rows = floor((along + 0.5f) / float(crop.width));
    return {to_int(along - rows * float(crop.width)) + crop.x,
            to_int(rows) + (crop.y + int(first / size_t(crop.width)))};
}

/// One for each thread.
class PixelSampler {
public:
    explicit PixelSampler(const Stage& stage) : scene_(stage.scene) {
        if (scene_.render.mode == Mode::kPath) {
            tracer_.emplace(*stage.transport);
        } else {
            shader_.emplace(stage);
        }
    }

    /// The samples of each pixel lie side by side, so that a packet's rays start close together.
    std::span<const PathRadiance> sample(size_t first_pixel, int pixels, int first_sample, int samples) {
        const RenderSettings& settings = scene_.render;
        starts_.resize(packets_for(size_t(pixels) * size_t(samples)));
        pixels_.resize(starts_.size());
        for (size_t i = 0; i < starts_.size(); ++i) {
            const Int path = Int::iota() + int(i) * kLanes;
            const Int offset = to_int((to_float(path) + 0.5f) / float(samples));
            const UInt number = bits_as<UInt>(path - offset * samples + first_sample);
            pixels_[i] = pixels_after(settings.crop, first_pixel, offset);
            const UInt replicate = number & uint32_t(settings.replicates - 1);
            PathStart& start = starts_[i];
            start.stream =
                stream_of(pixels_[i].y * settings.size.x + pixels_[i].x, mix_bits(replicate) + settings.seed);
            start.sample = number >> std::countr_zero(uint32_t(settings.replicates));
            start.ray = camera_ray(pixels_[i], Sobol(start.stream, start.sample)).only(offset < pixels);
        }
        return tracer_ ? tracer_->trace(starts_, {.max_bounces = settings.max_bounces})
                       : shader_->shade(starts_, pixels_);
    }

private:
    /// The filter is sampled rather than weighed, so no sample touches another pixel.
    Ray camera_ray(const Pixels& pixels, const Sobol& sobol) const {
        const RenderSettings& settings = scene_.render;
        const Vec2 u = sobol.get_2d(0);
        const Vec2 offset = settings.filter == PixelFilter::kBox ? u - Vec2{0.5f, 0.5f}
                                                                 : sample_gaussian(u) * settings.filter_sigma;
        const Vec2 point = centers_of(pixels) + offset;
        return tracer_ && scene_.camera.lens_radius > 0
                   ? scene_.camera.ray(point, sample_disc(sobol.get_2d(1)))
                   : scene_.camera.ray(point);
    }

    const Scene& scene_;
    std::optional<PathTracer> tracer_;
    std::optional<RayShader> shader_;
    std::vector<PathStart> starts_;
    std::vector<Pixels> pixels_;
};

/// The AOVs that describe a surface come from one ray through each pixel's centre, as in shader mode.
void trace_surface_aovs(const Stage& stage, Image& image) {
    const Scene& scene = stage.scene;
    if (std::ranges::all_of(scene.render.aovs, is_radiometric)) return;
    parallel_chunks(image.pixel_count(), 256, [&](size_t begin, size_t end) {
        std::vector<Ray> rays;
        for (size_t first = begin; first < end; first += kLanes) {
            rays.push_back(scene.camera.ray(centers_of(pixels_after(scene.render.crop, first, Int::iota()))));
        }
        std::vector<Fragment> fragments(rays.size());
        if (scene.render.mode == Mode::kPath) {
            std::vector<Hit> hits(rays.size());
            stage.tracer->intersect(rays, RayKind::kCamera, true, hits);
            for (size_t i = 0; i < rays.size(); ++i)
                stage.surfaces.read_hit(rays[i], hits[i], fragments[i].surface);
        } else {
            RayShader(stage).find_surfaces(rays, fragments);
        }
        for (const Aov aov : scene.render.aovs) {
            const std::vector<std::string> names = channel_names(aov);
            for (size_t i = 0; i < rays.size() && !is_radiometric(aov); ++i) {
                const AovValues values = aov_values(aov, scene, fragments[i]),
                                background = background_values(aov, scene, Vec3(0));
                const size_t first = begin + i * kLanes;
                for (size_t c = 0; c < names.size(); ++c) {
                    select(fragments[i].surface.valid, values[c], background[c])
                        .store(image.plane(*image.find(names[c])) + first, ptrdiff_t(end - first));
                }
            }
        }
    });
}

/// How many samples a pixel should have after the next round. No more than `done` ends the render.
int next_goal(const RenderSettings& settings, int done, double seconds, std::optional<double> noise) {
    if (!settings.noise_target && !settings.time_limit_seconds) return settings.samples;
    const int step = settings.replicates;
    if (done == 0) return min(settings.samples, settings.noise_target ? 2 * step : step);
    double goal = 2.0 * done;
    if (settings.noise_target) {
        const double excess = *noise / *settings.noise_target;
        goal = excess <= 1 ? done : min(goal, 1.05 * done * excess * excess + step);
    }
    if (settings.time_limit_seconds) goal = min(goal, done * *settings.time_limit_seconds / seconds);
    return min(settings.samples, int(goal) / step * step);
}

}  // namespace

Rendering sample_frame(const Stage& stage, const ProgressCallback& progress) {
    const RenderSettings& settings = stage.scene.render;
    const size_t pixels = settings.crop.area();
    const Stopwatch clock;
    Rendering result{Image(settings.crop.width, settings.crop.height, channel_names(settings))};
    SampleFilm film(settings);
    PerThread<PixelSampler> samplers;
    std::atomic<size_t> not_finite = 0;
    int& done = result.samples = 0;
    for (int goal = 0; (goal = next_goal(settings, done, clock.seconds(), result.noise)) > done;
         done = goal) {
        const int at_once = min(goal - done, kWavePaths);
        const auto wave_pixels = size_t(kWavePaths / at_once);
        Progress round(progress, "tracing", pixels);
        parallel_chunks(pixels, size_t(max(1, kUnitPaths / (goal - done))), [&](size_t begin, size_t end) {
            PixelSampler& sampler = samplers.local(stage);
            for (size_t first = begin; first < end; first += wave_pixels) {
                const size_t count = min(wave_pixels, end - first);
                for (int sample = done; sample < goal; sample += at_once) {
                    const auto each = size_t(min(at_once, goal - sample));
                    const std::span<const PathRadiance> found =
                        sampler.sample(first, int(count), sample, int(each));
                    for (size_t i = 0; i < count; ++i) {
                        if (const size_t bad = film.add(first + i, sample, found.subspan(i * each, each)))
                            not_finite += bad;
                    }
                }
            }
            round.advance(end - begin);
        });
        if (settings.replicates > 1) result.noise = film.noise(goal);
    }
    result.non_finite_samples = not_finite;
    film.develop(done, result.image);
    trace_surface_aovs(stage, result.image);
    return result;
}

}  // namespace tehon
