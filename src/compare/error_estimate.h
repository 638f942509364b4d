// A picture's error against a truth that is itself noisy.
#pragma once

#include <span>

#include "image/image.h"

namespace tehon {
/// Independent renders of a truth. The intervals' quantile is for this many.
inline constexpr size_t kTruthReplicates = 8;

/// With its 95% confidence interval.
struct Interval {
    double value, low, high;
};

struct ErrorEstimate {
    Interval rmse, relative_mse, bias;
    double noise_rmse;  ///< What the noise alone would have added to the RMSE, in quadrature.

    /// 1 when the noise is a quarter of the error, which is low enough.
    double noise_excess() const { return noise_rmse == 0 ? 0 : 4 * noise_rmse / rmse.value; }
};

/// `pictures` is one with no noise, or one for each of the truth's replicates. The noise's share is taken
/// out of the squared errors, and the intervals come from leaving out each replicate in turn.
ErrorEstimate estimate_error(std::span<const Image> pictures, std::span<const Image> truths);

/// The mean colours of some replicates, and of each half of them.
struct ImageHalves {
    explicit ImageHalves(std::span<const Image> replicates);
    const Image& half(size_t which) const { return halves.empty() ? whole : halves[which]; }

    Image whole;
    std::vector<Image> halves;  ///< Empty if there is no noise.
};

/// The FLIP that noise alone gives: that between the truth's halves.
double flip_floor(const ImageHalves& truth);

/// Where the FLIP would lie with no noise, given that `measured` between the wholes.
Interval flip_interval(double measured, const ImageHalves& picture, const ImageHalves& truth);
}  // namespace tehon
