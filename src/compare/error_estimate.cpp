#include "compare/error_estimate.h"

#include <numeric>

#include "base/parallel.h"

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

void add_value(const std::array<double, kTruthReplicates>& differences, double truth, RowSums& sums) {
    const double sum = std::accumulate(differences.begin(), differences.end(), 0.0);
    const double squares =
        std::inner_product(differences.begin(), differences.end(), differences.begin(), 0.0);
    const double weight = 1 / (truth * truth + 0.01);
    for (size_t k = 0; k <= kTruthReplicates; ++k) {
        const double out = k < kTruthReplicates ? differences[k] : 0,
                     n = k < kTruthReplicates ? kCount - 1 : kCount;
        // The mean product of two different replicates' differences holds no noise.
        const double product = ((sum - out) * (sum - out) - (squares - out * out)) / (n * (n - 1));
        sums.squared[k] += product;
        sums.relative[k] += product * weight;
        sums.difference[k] += (sum - out) / n;
    }
    sums.noise += max(squares - sum * sum / kCount, 0.0) / (kCount * (kCount - 1));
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

}  // namespace

ErrorEstimate estimate_error(std::span<const Image> pictures, std::span<const Image> truths) {
    std::vector<RowSums> rows(size_t(truths[0].height()));
    parallel_for(rows.size(), [&](size_t y) {
        for (int c = 0; c < 3; ++c) {
            for (int x = 0; x < truths[0].width(); ++x) {
                const auto at = [&](const Image& image) { return double{image.row(c, int(y))[x]}; };
                std::array<double, kTruthReplicates> differences{};
                double truth = 0;
                for (size_t k = 0; k < kTruthReplicates; ++k) {
                    differences[k] = at(pictures[k % pictures.size()]) - at(truths[k]);
                    truth += at(truths[k]) / kCount;
                }
                add_value(differences, truth, rows[y]);
            }
        }
    });
    const double values = 3 * double(truths[0].pixel_count());
    const Interval mse = not_negative(interval_of(rows, &RowSums::squared, values));
    double noise = 0;
    for (const RowSums& row : rows) noise += row.noise / values;
    return {{sqrt(mse.value), sqrt(mse.low), sqrt(mse.high)},
            not_negative(interval_of(rows, &RowSums::relative, values)),
            interval_of(rows, &RowSums::difference, values),
            sqrt(noise)};
}

Image mean_of(std::span<const Image> images) {
    Image mean(images[0].width(), images[0].height(), {"R", "G", "B"});
    mean.metadata = images[0].metadata;
    for (int c = 0; c < 3; ++c) {
        for (size_t i = 0; i < mean.pixel_count(); ++i) {
            double sum = 0;
            for (const Image& image : images) sum += image.plane(c)[i];
            mean.plane(c)[i] = float(sum / double(images.size()));
        }
    }
    return mean;
}

}  // namespace tehon
