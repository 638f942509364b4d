#include "compare/metrics.h"

#include <numeric>

#include "base/stopwatch.h"

namespace tehon {
namespace {

/// Unity takes hues from atan(b / a), which cannot tell one from its opposite, and so do we.
Float unity_delta_e(const Vec3& first, const Vec3& second) {
    const auto folded = [](const Vec3& jab) { return select(jab.y < 0, Vec3(jab.x, -jab.y, -jab.z), jab); };
    return length(folded(first) - folded(second));
}

/// A pixel that is not finite fails the comparison anyway, and must not spoil the figures for the rest.
PixelSource finite_values(const Image& image) {
    return [colors = ColorView(image)](size_t first) {
        const Vec3 value = colors.packet(first);
        return keep(is_finite(value), value);
    };
}

/// Wang et al. 2004, on the luma of the displayed picture.
Buffer<float> ssim_map(const ImagePair& pair) {
    constexpr int kRadius = 5;
    const Taps window = gaussian_taps(1.5, kRadius);
    const PixelSource golden = finite_values(pair.golden), capture = finite_values(pair.capture);
    const auto luma = [&](const Vec3& value) {
        return dot(pair.is_display ? value : pair.display.encode(value), Vec3(0.299f, 0.587f, 0.114f));
    };
    Buffer<float> map(pair.golden.pixel_count());
    for_each_filter_tile(pair.size(), [&](const Rect& rect) {
        // Sums and differences, rather than the two values, keep equal pictures at exactly 1.
        FilterTile tile(rect, pair.size(), kRadius, 4);
        tile.read_rows(
            [&](size_t first) {
                const Float a = luma(golden(first)), b = luma(capture(first));
                return Vec3(a + b, a - b, 0);
            },
            [&](int y) {
                for (int c = 0; c < 2; ++c) {
                    tile.across(tile.channel(c), window, size_t(c), y);
                    for (Float& value : tile.channel(c)) value *= value;
                    tile.across(tile.channel(c), window, size_t(c) + 2, y);
                }
            });
        for (int y = rect.y; y < rect.bottom(); ++y) {
            FilterRow sum = tile.down(0, window, y);
            const FilterRow difference = tile.down(1, window, y), sum_squared = tile.down(2, window, y),
                            difference_squared = tile.down(3, window, y);
            const auto similarity = [](Float together, Float apart, float constant) {
                return (together - apart + 2 * constant) / (together + apart + 2 * constant);
            };
            for (size_t p = 0; p < sum.size(); ++p) {
                sum[p] = similarity(square(sum[p]), square(difference[p]), 1e-4f) *
                         similarity(sum_squared[p] - square(sum[p]),
                                    difference_squared[p] - square(difference[p]), 9e-4f);
            }
            std::memcpy(&map[size_t(y) * size_t(pair.width()) + size_t(rect.x)], sum.data(),
                        size_t(rect.width) * sizeof(float));
        }
    });
    return map;
}

struct Sums {
    double pixels = 0, flip = 0, ssim = 0, squared = 0, relative = 0, over = 0, delta_e = 0, largest = 0;

    Sums operator+(const Sums& b) const {
        return {pixels + b.pixels,     flip + b.flip, ssim + b.ssim,       squared + b.squared,
                relative + b.relative, over + b.over, delta_e + b.delta_e, max(largest, b.largest)};
    }
};

Sums sum_pixels(const ImagePair& pair, const float* flip, const float* ssim, float threshold, size_t begin,
                size_t end) {
    const ColorView golden(pair.golden), capture(pair.capture);
    Float pixels = 0, flips = 0, ssims = 0, squared = 0, relative = 0, over = 0, delta_e = 0, largest = 0;
    for (size_t i = begin; i < end; i += kLanes) {
        const Vec3 g = golden.packet(i), c = capture.packet(i);
        const Mask lanes = pair.counted(i, end) & is_finite(g) & is_finite(c);
        const Vec3 apart = keep(lanes, abs(c - g));
        Float worst = max_component(apart);
        if (pair.golden.channels().size() > 3)
            worst = max(keep(lanes, abs(Float::load(pair.golden.plane(3) + i) -
                                        Float::load(pair.capture.plane(3) + i))),
                        worst);
        pixels += indicator(lanes);
        flips += keep(lanes, Float::load(flip + i));
        ssims += keep(lanes, Float::load(ssim + i));
        if (all(worst == 0)) continue;
        squared += mean(apart * apart);
        relative += keep(lanes, mean(apart * apart / (g * g + Vec3(0.01f))));
        over += indicator(worst > threshold);
        largest = max(worst, largest);
        delta_e += keep(lanes, unity_delta_e(jzazbz(pair.linear(g)), jzazbz(pair.linear(c))));
    }
    Sums sums;
    for (int l = 0; l < kLanes; ++l)
        sums = sums +
               Sums{pixels[l], flips[l], ssims[l], squared[l], relative[l], over[l], delta_e[l], largest[l]};
    return sums;
}

}  // namespace

Vec3 jzazbz(const Vec3& rgb) {
    static const Affine kConesFromRgb = [] {
        const Matrix xyz{{{{0.4124564, 0.3575761, 0.1804375, 0},
                           {0.2126729, 0.7151522, 0.0721750, 0},
                           {0.0193339, 0.1191920, 0.9503041, 0},
                           {0, 0, 0, 1}}}};
        const Matrix corrected{{{{1.15, 0, -0.15, 0}, {0.34, 0.66, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
        const Matrix cones{{{{0.41478972, 0.579999, 0.014648, 0},
                             {-0.20151, 1.120649, 0.0531008, 0},
                             {-0.0166008, 0.2648, 0.6684799, 0},
                             {0, 0, 0, 1}}}};
        return Affine(Matrix::scaling(Vec3d(100.0 / 10000)) * cones * corrected * xyz);
    }();
    const Vec3 response = each(kConesFromRgb.vector(upper(rgb, Vec3(0))), [](Float cone) {
        const Float p = pow(cone, 0.1593017578125f);
        return pow((0.8359375f + 18.8515625f * p) / (1 + 18.6875f * p), 134.034375f);
    });
    const Float intensity = 0.5f * (response.x + response.y);
    return {0.44f * intensity / (1 - 0.56f * intensity) - 1.6295499532821566e-11f,
            dot(response, Vec3(3.524f, -4.066708f, 0.542708f)),
            dot(response, Vec3(0.199076f, 1.096799f, -1.295875f))};
}

Metrics measure(const ImagePair& pair, const MetricOptions& options, double threshold) {
    const bool is_hdr =
        options.flip == FlipKind::kHdr || (options.flip == FlipKind::kAuto && !pair.is_display);
    const auto seen = [&](const Image& image) -> PixelSource {
        return [&pair, is_hdr, colors = ColorView(image)](size_t first) {
            const Vec3 value = keep(is_finite(colors.packet(first)), colors.packet(first));
            return pair.is_display ? pair.linear(value) : is_hdr ? value : pair.display.tone_map(value);
        };
    };
    const Stopwatch clock;
    Metrics metrics{{},
                    threshold,
                    (is_hdr ? hdr_flip : ldr_flip)(seen(pair.golden), seen(pair.capture), pair.size(),
                                                   options.pixels_per_degree),
                    is_hdr,
                    0};
    metrics.flip_seconds = clock.seconds();

    const Buffer<float> ssim = ssim_map(pair);
    // Short enough for float sums to lose nothing that matters.
    constexpr size_t kChunk = 4096;
    std::vector<Sums> chunks((ssim.size() + kChunk - 1) / kChunk);
    parallel_chunks(ssim.size(), kChunk, [&](size_t begin, size_t end) {
        chunks[begin / kChunk] =
            sum_pixels(pair, metrics.flip_map.data(), ssim.data(), float(threshold), begin, end);
    });
    const Sums s = std::accumulate(chunks.begin(), chunks.end(), Sums{});
    const double n = max(s.pixels, 1.0);
    metrics.values = {{Metric::kFlip, s.flip / n},
                      {Metric::kRmse, sqrt(s.squared / n)},
                      {Metric::kRelativeMse, s.relative / n},
                      {Metric::kPsnr, -10 * std::log10(s.squared / n)},
                      {Metric::kSsim, s.ssim / n},
                      {Metric::kMaxAbs, s.largest},
                      {Metric::kOverThreshold, s.over / n},
                      {Metric::kDeltaE, s.delta_e / n}};
    return metrics;
}

}  // namespace tehon
