#include "compare/flip.h"

#include <numeric>

#include "image/color.h"

namespace tehon {
namespace {

/// From linear sRGB to XYZ over the D65 white.
const Matrix kRelativeXyz = [] {
    const Matrix xyz{{{{0.4124564, 0.3575761, 0.1804375, 0},
                       {0.2126729, 0.7151522, 0.0721750, 0},
                       {0.0193339, 0.1191920, 0.9503041, 0},
                       {0, 0, 0, 1}}}};
    return Matrix::scaling(Vec3d(1) / xyz.vector(Vec3d(1))) * xyz;
}();
/// To YCxCz, less its offsets and scales, which a linear filter does not care about.
const Matrix kOpponent = Matrix::from_columns({0, 1, 0}, {1, -1, 1}, {0, 0, -1}, Vec3d(0)) * kRelativeXyz;

/// For x from 1e-3 to 2: Newton's method for x^(-1/3), from a guess made on the exponent.
TEHON_INLINE Float cube_root(Float x) {
    Float r = bits_as<Float>(0x54a2fa8c - to_int(to_float(bits_as<Int>(x)) * (1.f / 3)));
    for (int i = 0; i < 3; ++i) r *= fma(x * r, r * r * (-1.f / 3), 4.f / 3);
    return x * r * r;
}

/// L*a*b*, with chroma scaled down in the dark (the Hunt effect).
TEHON_INLINE Vec3 hunt_lab(const Vec3& relative_xyz) {
    constexpr float kKnee = 6.f / 29;
    const Vec3 f = each(relative_xyz, [](Float t) {
        return select(t > kKnee * kKnee * kKnee, cube_root(t), fma(t, 1 / (3 * kKnee * kKnee), 4.f / 29));
    });
    const Float lightness = fma(f.y, 116, -16);
    return {lightness, 5 * lightness * (f.x - f.y), 2 * lightness * (f.y - f.z)};
}

Float color_distance(const Vec3& a, const Vec3& b) {
    return pow(abs(a.x - b.x) + sqrt(square(a.y - b.y) + square(a.z - b.z)), 0.7f);
}

/// What the eye makes of a pixel.
struct Percept {
    Vec3 color;
    Float edge, point;
};

class Observer {
public:
    explicit Observer(double pixels_per_degree) {
        // Each contrast sensitivity is a sum of terms a sqrt(pi / b) exp(-pi^2 r^2 / b), with r in degrees.
        const auto sigma = [&](double b) { return sqrt(b / 2) / std::numbers::pi * pixels_per_degree; };
        const int color_radius = int(ceil(3 * sigma(0.04)));
        luminance_ = gaussian_taps(sigma(0.0047), color_radius);
        red_green_ = gaussian_taps(sigma(0.0053), color_radius);
        blue_wide_ = gaussian_taps(sigma(0.04), color_radius);
        blue_narrow_ = gaussian_taps(sigma(0.025), color_radius);
        const auto mass = [](double a, double b, const Taps& taps) {
            return a / sqrt(b) / (taps.weights[0] * taps.weights[0]);
        };
        narrow_share_ = float(1 / (1 + mass(34.1, 0.04, blue_wide_) / mass(13.5, 0.025, blue_narrow_)));

        const double feature_sigma = 0.041 * pixels_per_degree;
        const int feature_radius = int(ceil(3 * feature_sigma));
        smooth_ = edge_ = point_ = gaussian_taps(feature_sigma, feature_radius);
        edge_.odd = true;
        std::array<float, 2> point_sums{};
        for (size_t x = 0; x < smooth_.weights.size(); ++x) {
            edge_.weights[x] *= float(x);
            point_.weights[x] *= float(double(x * x) / (feature_sigma * feature_sigma) - 1);
            point_sums[point_.weights[x] > 0 ? 1 : 0] += abs(point_.weights[x]) * (x == 0 ? 1.f : 2.f);
        }
        // The positive weights add up to 1, and the negative ones to -1.
        const float edge_sum = std::reduce(edge_.weights.begin(), edge_.weights.end());
        for (float& weight : edge_.weights) weight /= edge_sum;
        for (float& weight : point_.weights) weight /= point_sums[weight > 0 ? 1 : 0];
        radius_ = max(color_radius, feature_radius);
        largest_distance_ = color_distance(hunt_lab(xyz_from_rgb_.vector(Vec3(0, 1, 0))),
                                           hunt_lab(xyz_from_rgb_.vector(Vec3(0, 0, 1))))[0];
    }

    /// Calls `seen(y, packet, percept)` for the whole tile.
    template <class Seen>
    void look(const PixelSource& source, const Rect& rect, Vec2i size, Seen&& seen) const {
        enum Plane : size_t {
            kLuminance,
            kRedGreen,
            kBlueWide,
            kBlueNarrow,
            kSmooth,
            kEdge,
            kPoint,
            kPlanes
        };
        FilterTile tile(rect, size, radius_, kPlanes);
        tile.read_rows([&](size_t pixel) { return opponent_from_rgb_.vector(source(pixel)); },
                       [&](int y) {
                           tile.across(tile.channel(0), luminance_, kLuminance, y);
                           tile.across(tile.channel(1), red_green_, kRedGreen, y);
                           tile.across(tile.channel(2), blue_wide_, kBlueWide, y);
                           tile.across(tile.channel(2), blue_narrow_, kBlueNarrow, y);
                           tile.across(tile.channel(0), smooth_, kSmooth, y);
                           tile.across(tile.channel(0), edge_, kEdge, y);
                           tile.across(tile.channel(0), point_, kPoint, y);
                       });
        for (int y = rect.y; y < rect.bottom(); ++y) {
            const FilterRow light = tile.down(kLuminance, luminance_, y),
                            red = tile.down(kRedGreen, red_green_, y),
                            wide = tile.down(kBlueWide, blue_wide_, y),
                            narrow = tile.down(kBlueNarrow, blue_narrow_, y),
                            edge_x = tile.down(kEdge, smooth_, y), edge_y = tile.down(kSmooth, edge_, y),
                            point_x = tile.down(kPoint, smooth_, y), point_y = tile.down(kSmooth, point_, y);
            for (size_t p = 0; p < kFilterTilePackets; ++p) {
                const Vec3 rgb = each(rgb_from_opponent_.vector(
                                          Vec3(light[p], red[p], lerp(wide[p], narrow[p], narrow_share_))),
                                      saturate);
                seen(y, p,
                     Percept{hunt_lab(xyz_from_rgb_.vector(rgb)), sqrt(square(edge_x[p]) + square(edge_y[p])),
                             sqrt(square(point_x[p]) + square(point_y[p]))});
            }
        }
    }

    Float error(const Percept& a, const Percept& b) const {
        // The first 40% of the range of distances gets 95% of the range of errors.
        const Float distance = color_distance(a.color, b.color) / largest_distance_;
        const Float color =
            select(distance < 0.4f, distance * (0.95f / 0.4f), 0.95f + (distance - 0.4f) * (0.05f / 0.6f));
        return pow(color, 1 - sqrt(max(abs(a.edge - b.edge), abs(a.point - b.point)) *
                                   (1 / std::numbers::sqrt2_v<float>)));
    }

private:
    Affine xyz_from_rgb_{kRelativeXyz}, opponent_from_rgb_{kOpponent}, rgb_from_opponent_{inverse(kOpponent)};
    Taps luminance_, red_green_, blue_wide_, blue_narrow_, smooth_, edge_, point_;
    float narrow_share_, largest_distance_;
    int radius_;
};

using SourcePair = std::pair<PixelSource, PixelSource>;

/// The largest error of any pair.
Buffer<float> worst_error(const std::vector<SourcePair>& pairs, Vec2i size, double pixels_per_degree) {
    const Observer observer(pixels_per_degree);
    Buffer<float> errors(size_t(size.x) * size_t(size.y));
    for_each_filter_tile(size, [&](const Rect& tile) {
        const auto at = [&](int y, size_t packet) {
            return size_t(y - tile.y) * kFilterTilePackets + packet;
        };
        const auto expected = std::make_unique_for_overwrite<Percept[]>(at(tile.bottom(), 0));
        std::vector<Float> worst(at(tile.bottom(), 0), 0.f);
        for (const auto& [reference, test] : pairs) {
            observer.look(reference, tile, size,
                          [&](int y, size_t p, const Percept& percept) { expected[at(y, p)] = percept; });
            observer.look(test, tile, size, [&](int y, size_t p, const Percept& percept) {
                worst[at(y, p)] = max(observer.error(expected[at(y, p)], percept), worst[at(y, p)]);
            });
        }
        for (int y = tile.y; y < tile.bottom(); ++y) {
            std::memcpy(&errors[size_t(y) * size_t(size.x) + size_t(tile.x)], &worst[at(y, 0)],
                        size_t(tile.width) * sizeof(float));
        }
    });
    return errors;
}

/// In stops: from the one that brings the brightest pixel to 0.85 after tone mapping, to the one that brings
/// the median there.
std::vector<float> exposures_for(const PixelSource& reference, size_t pixels) {
    constexpr float kMapsToTarget = 2.1188741f;
    constexpr float kMostStops = 24;
    std::vector<float> lights(pixels + kLanes);
    for (size_t i = 0; i < pixels; i += kLanes) max(luminance(reference(i)), 0).store(&lights[i]);
    lights.resize(pixels);
    const float brightest = std::ranges::max(lights);
    if (brightest == 0) return {0};
    // The median of a mostly black picture would call for an infinite exposure, so that of its lit pixels
    // stands in.
    if (size_t(std::ranges::count(lights, 0.f)) * 2 >= pixels) std::erase(lights, 0.f);
    const auto middle = lights.begin() + ptrdiff_t(lights.size() / 2);
    std::ranges::nth_element(lights, middle);
    const float start = std::log2(kMapsToTarget / brightest),
                range = min(std::log2(brightest / *middle), kMostStops);
    std::vector<float> stops(size_t(max(2.f, ceil(range))));
    for (size_t i = 0; i < stops.size(); ++i) stops[i] = start + range * float(i) / float(stops.size() - 1);
    return stops;
}

}  // namespace

Buffer<float> ldr_flip(const PixelSource& reference, const PixelSource& test, Vec2i size,
                       double pixels_per_degree) {
    return worst_error({{reference, test}}, size, pixels_per_degree);
}

Buffer<float> hdr_flip(const PixelSource& reference, const PixelSource& test, Vec2i size,
                       double pixels_per_degree) {
    std::vector<SourcePair> pairs;
    for (const float stops : exposures_for(reference, size_t(size.x) * size_t(size.y))) {
        const auto exposed = [gain = std::exp2(min(stops, 120.f))](const PixelSource& source) -> PixelSource {
            return [&source, gain](size_t pixel) {
                return Display{DisplayTransform::kAcesNarkowicz}.tone_map(source(pixel) * gain);
            };
        };
        pairs.emplace_back(exposed(reference), exposed(test));
    }
    return worst_error(pairs, size, pixels_per_degree);
}

}  // namespace tehon
