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
};

/// `pictures` is one with no noise, or one for each of the truth's replicates. The noise's share is taken
/// out of the squared errors, and the intervals come from leaving out each replicate in turn.
ErrorEstimate estimate_error(std::span<const Image> pictures, std::span<const Image> truths);

/// Of the colours.
Image mean_of(std::span<const Image> images);

}  // namespace tehon
