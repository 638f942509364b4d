#include "render/sample_film.h"

#include "base/parallel.h"

namespace tehon {
namespace {

Vec3d read(const double* sums) { return {sums[0], sums[1], sums[2]}; }

void accumulate(double* sums, const Vec3f& value) {
    for (int c = 0; c < 3; ++c) sums[c] += value[c];
}

}  // namespace

SampleFilm::SampleFilm(const RenderSettings& settings)
    : pixels_(settings.crop.area()),
      replicates_(size_t(settings.replicates)),
      keeps_direct_(settings.wants(Aov::kDirect) || settings.wants(Aov::kIndirect)),
      stride_(1 + 3 * replicates_ + (keeps_direct_ ? 3 : 0)),
      sums_(pixels_ * stride_) {}

size_t SampleFilm::add(size_t pixel, int first_sample, std::span<const PathRadiance> samples) {
    double* sums = &sums_[pixel * stride_];
    if (first_sample == 0) std::fill_n(sums, stride_, 0);
    size_t not_finite = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
        const Vec3f total = samples[i].total();
        not_finite += std::isfinite(total.x + total.y + total.z) ? 0 : 1;
        sums[0] += samples[i].alpha;
        accumulate(sums + 1 + 3 * ((size_t(first_sample) + i) & (replicates_ - 1)), total);
        if (keeps_direct_) accumulate(sums + stride_ - 3, samples[i].direct);
    }
    return not_finite;
}

/// Samples of one stratified sequence are not independent, so their own spread says little. Whole
/// sequences are.
SampleFilm::Estimate SampleFilm::estimate(size_t pixel, int samples) const {
    const double* sums = &sums_[pixel * stride_ + 1];
    Estimate result{Vec3d(0), Vec3d(0)};
    for (size_t r = 0; r < replicates_; ++r) result.mean += read(sums + 3 * r);
    result.mean = result.mean / samples;
    const size_t used = min(replicates_, size_t(samples));
    for (size_t r = 0; used > 1 && r < used; ++r) {
        const size_t count = (size_t(samples) - r + replicates_ - 1) / replicates_;
        const Vec3d deviation = (read(sums + 3 * r) - result.mean * double(count)) / samples;
        result.variance += deviation * deviation * (double(used) / double(used - 1));
    }
    return result;
}

void SampleFilm::develop(std::span<const uint32_t> counts, Image& image) const {
    const auto direct = image.find("direct.R"), indirect = image.find("indirect.R"),
               variance = image.find("variance.R");
    parallel_chunks(pixels_, 1 << 14, [&](size_t begin, size_t end) {
        for (size_t pixel = begin; pixel < end; ++pixel) {
            const auto write = [&](std::optional<int> first, const Vec3d& value) {
                for (int c = 0; first && c < 3; ++c) image.plane(*first + c)[pixel] = float(value[c]);
            };
            const auto samples = int(counts[pixel]);
            for (int c = 0; samples == 0 && c < int(image.channels().size()); ++c) image.plane(c)[pixel] = 0;
            if (samples == 0) continue;
            const Estimate e = estimate(pixel, samples);
            write(0, e.mean);
            write(variance, e.variance);
            image.plane(3)[pixel] = float(sums_[pixel * stride_] / samples);
            if (!keeps_direct_) continue;
            const Vec3d first_bounce = read(&sums_[(pixel + 1) * stride_ - 3]) / samples;
            write(direct, first_bounce);
            write(indirect, upper(e.mean - first_bounce, Vec3d(0)));
        }
    });
}

double SampleFilm::noise(int samples) const {
    double sum = 0;
    for (size_t pixel = 0; pixel < pixels_; ++pixel) {
        const Estimate e = estimate(pixel, samples);
        const double relative = mean(e.variance / (e.mean * e.mean + Vec3d(0.01)));
        if (std::isfinite(relative)) sum += relative;
    }
    return sqrt(sum / double(pixels_));
}

}  // namespace tehon
