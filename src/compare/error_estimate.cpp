#include "compare/error_estimate.h"

#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "compare/flip.h"

namespace tehon {
namespace {

constexpr double kCount = kTruthReplicates;
/// Student's t, with 7 degrees of freedom.
constexpr double kQuantile = 2.364624;

/// A statistic with each replicate left out, and last with none.
using Jackknife = std::array<double, kTruthReplicates + 1>;

struct RowSums {
    Jackknife squared{}, relative{}, difference{};
    double noise = 0;
};

/// The mean product of two different replicates' differences holds no noise. Each replicate's products with
/// the others are summed apart, so that any one can be left out afterwards.
RowSums sum_row(std::span<const Image> pictures, std::span<const Image> truths, int y) {
    using PerReplicate = std::array<Float, kTruthReplicates>;
    PerReplicate products{}, weighted{}, differences{};
    Float noise = 0;
    for (int c = 0; c < 3; ++c) {
        for (int x = 0; x < truths[0].width(); x += kLanes) {
            const auto at = [&](const Image& image) {
                return keep(lanes_below(image.width() - x), Float::load(image.row(c, y) + x));
            };
            PerReplicate d;
            Float sum = 0, truth = 0;
            for (size_t k = 0; k < kTruthReplicates; ++k) {
                sum += d[k] = at(pictures[pictures.size() == 1 ? 0 : k]) - at(truths[k]);
                truth += at(truths[k]) * float(1 / kCount);
            }
            const Float weight = 1 / fma(truth, truth, 0.01f);
            for (size_t k = 0; k < kTruthReplicates; ++k) {
                products[k] += d[k] * (sum - d[k]);
                weighted[k] += d[k] * (sum - d[k]) * weight;
                differences[k] += d[k];
                noise += square(d[k] - d[0]) - square(sum * float(1 / kCount) - d[0]);
            }
        }
    }
    const auto total = [](Float lanes) {
        double sum = 0;
        for (int lane = 0; lane < kLanes; ++lane) sum += lanes[lane];
        return sum;
    };
    // A replicate is one of the two in each of its products.
    const auto leave_out = [&](const PerReplicate& own, bool in_pairs) {
        Jackknife means{};
        for (const Float& one : own) means.back() += total(one);
        for (size_t k = 0; k < kTruthReplicates; ++k)
            means[k] = in_pairs ? (means.back() - 2 * total(own[k])) / ((kCount - 1) * (kCount - 2))
                                : (means.back() - total(own[k])) / (kCount - 1);
        means.back() /= in_pairs ? kCount * (kCount - 1) : kCount;
        return means;
    };
    return {leave_out(products, true), leave_out(weighted, true), leave_out(differences, false),
            max(total(noise), 0.0) / (kCount * (kCount - 1))};
}

Interval interval_of(const std::vector<RowSums>& rows, Jackknife RowSums::* which, double values) {
    Jackknife means{};
    for (const RowSums& row : rows) {
        for (size_t k = 0; k < means.size(); ++k) means[k] += (row.*which)[k] / values;
    }
    double spread = 0;
    for (size_t k = 0; k < kTruthReplicates; ++k)
        spread += (means[k] - means.back()) * (means[k] - means.back());
    const double reach = kQuantile * sqrt(spread * (kCount - 1) / kCount);
    return {means.back(), means.back() - reach, means.back() + reach};
}

Interval not_negative(const Interval& i) { return {max(i.value, 0.0), max(i.low, 0.0), max(i.high, 0.0)}; }

Image mean_of(std::span<const Image> images) {
    Image mean(images[0].width(), images[0].height(), {"R", "G", "B"});
    mean.metadata = images[0].metadata;
    for (size_t i = 0; i < mean.pixel_count(); i += kLanes) {
        // By differences, so that equal pictures give that very picture.
        const Vec3 first = ColorView(images[0], {0, 1, 2}).packet(i);
        Vec3 sum(0);
        for (const Image& image : images.subspan(1)) sum += ColorView(image, {0, 1, 2}).packet(i) - first;
        store_colors(first + sum / float(images.size()), mean, i, mean.pixel_count());
    }
    return mean;
}

double mean_flip(const Image& reference, const Image& test) {
    const auto seen = [](const Image& image) -> PixelSource {
        return [colors = ColorView(image)](size_t first) {
            return keep(is_finite(colors.packet(first)), colors.packet(first));
        };
    };
    const Buffer<float> map =
        hdr_flip(seen(reference), seen(test), {test.width(), test.height()}, kDefaultPixelsPerDegree);
    return std::accumulate(map.data(), map.data() + map.size(), 0.0) / double(map.size());
}

}  // namespace

ErrorEstimate estimate_error(std::span<const Image> pictures, std::span<const Image> truths) {
    for (const std::span<const Image> images : {pictures, truths}) {
        if (std::ranges::any_of(images, [&](const Image& image) { return image.rect() != truths[0].rect(); }))
            fail("a variant and its truth differ in size");
    }
    std::vector<RowSums> rows(size_t(truths[0].height()));
    parallel_for(rows.size(), [&](size_t y) { rows[y] = sum_row(pictures, truths, int(y)); });
    const double values = 3 * double(truths[0].pixel_count());
    const Interval mse = not_negative(interval_of(rows, &RowSums::squared, values));
    double noise = 0;
    for (const RowSums& row : rows) noise += row.noise / values;
    return {{sqrt(mse.value), sqrt(mse.low), sqrt(mse.high)},
            not_negative(interval_of(rows, &RowSums::relative, values)),
            interval_of(rows, &RowSums::difference, values),
            sqrt(noise)};
}

ImageHalves::ImageHalves(std::span<const Image> replicates) : whole(mean_of(replicates)) {
    if (replicates.size() == 1) return;
    halves.push_back(mean_of(replicates.first(replicates.size() / 2)));
    halves.push_back(mean_of(replicates.last(replicates.size() / 2)));
    if (std::ranges::all_of(std::array{0, 1, 2}, [&](int c) {
            return std::equal(whole.plane(c), whole.plane(c) + whole.pixel_count(), halves[0].plane(c));
        }))
        halves.clear();
}

double flip_floor(const ImageHalves& truth) {
    return truth.halves.empty() ? 0 : mean_flip(truth.half(0), truth.half(1));
}

Interval flip_interval(double measured, const ImageHalves& picture, const ImageHalves& truth) {
    if (picture.halves.empty() && truth.halves.empty()) return {measured, measured, measured};
    const double first = mean_flip(truth.half(0), picture.half(0)),
                 second = mean_flip(truth.half(1), picture.half(1));
    // A half has twice the variance. FLIP's response to noise grows with at least the 0.3rd power of that,
    // so this much of the step from the halves to the whole may still be to come.
    const double to_come = (measured - (first + second) / 2) / (std::pow(2, 0.3) - 1);
    // Student's t with one degree of freedom, times the standard error.
    const double reach = 12.706 * abs(first - second) / 2;
    return {measured, max(measured + min(to_come, 0.0) - reach, 0.0),
            min(measured + max(to_come, 0.0) + reach, 1.0)};
}

}  // namespace tehon
