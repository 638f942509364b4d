#include "compare/diagnosis.h"

#include <set>

#include "compare/pixel_tally.h"
#include "compare/tone_curves.h"

namespace tehon {
namespace {

constexpr size_t kFewestPixelsOff = 16;
constexpr size_t kMostPixelsTried = 1 << 16;

/// Where the capture has the golden's pixel.
struct Layout {
    std::optional<Finding> finding;
    bool flips_x = false, flips_y = false;
    Vec2i shift{};
};

/// What the capture shows for the golden's radiance and an alpha.
struct Coloring {
    std::optional<Finding> finding;
    std::function<Vec3(const Vec3& radiance, Float alpha)> apply;
    bool spares_background = false;
    /// Whether it only changes levels, as a wrong normal or BRDF does too on a flat surface.
    bool needs_shading = false;
};

std::vector<Layout> layouts() {
    std::vector<Layout> all = {
        {},
        {Finding{
             "flipped-y",
             "The capture is upside down. OpenGL and Unity count rows from the bottom, files from the top."},
         false, true},
        {Finding{"flipped-x", "The capture is mirrored left to right: check the scene's convention."}, true,
         false}};
    for (const Vec2i shift : {Vec2i{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}) {
        const std::string way = fmt::format("{}{}{}",
                                            shift.x > 0   ? "right"
                                            : shift.x < 0 ? "left"
                                                          : "",
                                            shift.x != 0 && shift.y != 0 ? " and " : "",
                                            shift.y > 0   ? "down"
                                            : shift.y < 0 ? "up"
                                                          : "");
        all.push_back(
            {Finding{"shifted",
                     fmt::format("The capture is shifted one pixel {}: check the viewport and the read-back.",
                                 way)},
             false, false, shift});
    }
    return all;
}

bool is_near(double factor, double value) { return abs(factor / value - 1) < 0.015; }

std::string describe_gain(float gain) {
    return fmt::format("The capture is {:.4g} times as bright{}", gain,
                       is_near(gain, kPi) ? ", which is pi: a 1/pi is missing from the lights or the BRDF."
                       : is_near(gain, kInvPi) ? ", which is 1/pi: it divides by pi once too often."
                                               : fmt::format(" ({:+.2f} stops).", std::log2(gain)));
}

/// Whether the golden has more to go by than the colours of one flat surface: a lit background as well, or
/// shading that runs through many levels.
bool shows_shading(const ImagePair& pair, bool counts_background) {
    constexpr float kLevelsPerStop = 16;
    constexpr size_t kFewestLevels = 6, kFewestPixelsOfLevel = 3;
    // A texture's levels say nothing, unless several instances have them.
    constexpr int kTextured = -1;
    std::map<std::pair<int, int>, size_t> levels;
    std::set<int> lit_instances;
    const ColorView colors(pair.golden, {0, 1, 2});
    const size_t end = pair.golden.pixel_count();
    for (size_t i = 0; i < end; i += end / kMostPixelsTried | 1) {
        const float brightness = max_component(pair.linear(Vec3(colors[i])))[0];
        const Fragility kind = pair.kind_at(i);
        const bool is_mixed = pair.has_marks() && kind == Fragility::kSilhouette;
        if (!pair.counted(i, end)[0] || is_mixed || !(brightness > 0 && brightness < kInfinity)) continue;
        lit_instances.insert(pair.instance_at(i));
        ++levels[{kind == Fragility::kTexture ? kTextured : pair.instance_at(i),
                  int(floor(kLevelsPerStop * std::log2(brightness)))}];
    }
    const bool has_lit_background = lit_instances.erase(0) > 0;
    if (counts_background && has_lit_background && !pair.instances.channels().empty()) return true;
    std::map<int, size_t> by_instance;
    for (const auto& [level, pixels] : levels)
        by_instance[level.first] += pixels >= kFewestPixelsOfLevel ? 1 : 0;
    if (lit_instances.size() < 2) by_instance.erase(kTextured);
    return std::ranges::any_of(by_instance,
                               [](const auto& instance) { return instance.second >= kFewestLevels; });
}

class Trial {
public:
    Trial(const ImagePair& pair, const Tolerance& tolerance, const Layout& layout)
        : pair_(pair), tolerance_(tolerance) {
        const int width = pair.width(), height = pair.height();
        const int row_step = int(pair.golden.pixel_count() / kMostPixelsTried) | 1;
        for (int y = row_step / 2; y < height; y += row_step) {
            for (int x = 0; x < width; x += kLanes) {
                const Int own_x = Int::iota() + x;
                const Int from_x = (layout.flips_x ? width - 1 - own_x : own_x) + layout.shift.x;
                const int from_y = (layout.flips_y ? height - 1 - y : y) + layout.shift.y;
                const size_t first = size_t(y) * size_t(width) + size_t(x);
                const Mask lanes = pair.counted(first, first + size_t(width - x)) & (from_x >= 0) &
                                   (from_x < width) & Mask(from_y >= 0 && from_y < height);
                const Int from = keep(lanes, from_x + from_y * width);
                const Vec3 value(gather(pair.capture.plane(0), from), gather(pair.capture.plane(1), from),
                                 gather(pair.capture.plane(2), from));
                const Float alpha =
                    pair.golden.channels().size() > 3       ? Float::load(pair.golden.plane(3) + first)
                    : pair.capture_alpha.channels().empty() ? Float(1)
                                                            : gather(pair.capture_alpha.plane(0), from);
                samples_.push_back({first, lanes & is_finite(value), value, alpha});
            }
        }
    }

    /// Stops counting past `enough`.
    size_t pixels_off(const Coloring& coloring, size_t enough) const {
        size_t off = 0;
        for (const Sample& s : samples_) {
            Vec3 low = pair_.golden_radiance(s.first), high = low;
            if (pair_.golden_is_quantized()) {
                // The true value was anywhere within half a step.
                const Vec3 stored = ColorView(pair_.golden, {0, 1, 2}).packet(s.first);
                low = linear_from_srgb(upper(stored - Vec3(0.5f / 255), Vec3(0)));
                high = linear_from_srgb(stored + Vec3(0.5f / 255));
            }
            low = coloring.apply(low, s.alpha);
            high = pair_.golden_is_quantized() ? coloring.apply(high, s.alpha) : low;
            const Float allowed = allowed_error(tolerance_, pair_.kinds(s.first));
            Mask is_off = pair_.error(low, high, s.value) > allowed;
            if (coloring.spares_background)
                is_off = select(Float::load(pair_.instances.plane(0) + s.first) == 0,
                                pair_.error(s.first) > allowed, is_off);
            off += size_t(count(s.lanes & is_off));
            if (off > enough) break;
        }
        return off;
    }

    /// The median ratio of capture to golden, where neither is black or clipped.
    float gain() const {
        std::vector<float> ratios;
        for (size_t i = 0; i < samples_.size(); i += samples_.size() / 512 + 1) {
            const Sample& s = samples_[i];
            const Vec3 stored = ColorView(pair_.golden, {0, 1, 2}).packet(s.first);
            const Vec3 ratio = pair_.linear(s.value) / pair_.linear(stored);
            for (int c = 0; c < 3; ++c) {
                const Mask usable =
                    pair_.is_display ? (min(stored[c], s.value[c]) > 0.1f) & (max(stored[c], s.value[c]) < 1)
                                     : ratio[c] > 0;
                for_each_lane(s.lanes & usable & is_finite(ratio[c]),
                              [&](int lane) { ratios.push_back(ratio[c][lane]); });
            }
        }
        if (ratios.empty()) return 1;
        std::ranges::nth_element(ratios, ratios.begin() + ptrdiff_t(ratios.size() / 2));
        return ratios[ratios.size() / 2];
    }

private:
    struct Sample {
        size_t first;
        Mask lanes;
        Vec3 value;
        Float alpha;
    };
    const ImagePair& pair_;
    const Tolerance& tolerance_;
    std::vector<Sample> samples_;
};

std::vector<Coloring> colorings(const ImagePair& pair, float gain, float ceiling) {
    // A golden that is quantised has been through its display transform already.
    const auto shown = [&pair](const Vec3& c) {
        return pair.golden_is_quantized() ? srgb_from_linear(each(c, saturate))
               : pair.is_display          ? pair.display.encode(c)
                                          : c;
    };
    const auto straight = [&pair](const Vec3& c, Float alpha) {
        return pair.is_display && !pair.golden_is_quantized() && pair.golden.channels().size() > 3
                   ? keep(alpha > 0, c / alpha)
                   : c;
    };
    const auto plain = [=](const Vec3& c, Float alpha) { return shown(straight(c, alpha)); };
    std::vector<Coloring> all = {{{}, plain}};
    for (const std::string order : {"BGR", "GRB", "RBG", "GBR", "BRG"}) {
        all.push_back(
            {Finding{"channels-swapped", fmt::format("The capture holds {} where RGB belongs.", order)},
             [=](const Vec3& c, Float alpha) {
                 const auto channel = [&](size_t i) {
                     return c[int(std::string_view("RGB").find(order[i]))];
                 };
                 return plain({channel(0), channel(1), channel(2)}, alpha);
             }});
    }
    const Finding twice{"srgb-twice",
                        pair.is_display
                            ? "The capture was sRGB-encoded twice: both the shader and the target do it."
                            : "The capture is sRGB-encoded, though a float file should be linear."};
    const Finding missing{"srgb-missing",
                          pair.is_display
                              ? "The capture was never sRGB-encoded: its integers hold linear values."
                              : "The capture was sRGB-decoded once too often."};
    all.push_back({twice, [=](const Vec3& c, Float alpha) { return srgb_from_linear(plain(c, alpha)); }});
    all.push_back({twice, [=](const Vec3& c, Float alpha) {
                       return srgb_from_linear(each(plain(c, alpha), saturate));
                   }});
    all.push_back({missing, [=](const Vec3& c, Float alpha) { return linear_from_srgb(plain(c, alpha)); }});
    const Finding multiplied{"premultiplied-alpha",
                             "The capture's colours are multiplied by alpha once more than the golden's."};
    all.push_back({multiplied, [=](const Vec3& c, Float alpha) { return plain(c * alpha, alpha); }});
    all.push_back({multiplied, [=](const Vec3& c, Float alpha) { return plain(c, alpha) * alpha; }});
    all.push_back({Finding{"premultiplied-alpha",
                           "The capture's colours are not multiplied by alpha, and the golden's are."},
                   [=](const Vec3& c, Float alpha) { return plain(keep(alpha > 0, c / alpha), alpha); }});
    // Next to nothing is a light that is missing, and no exposure.
    if (gain > 1e-4f) {
        all.push_back({Finding{"exposure", describe_gain(gain)},
                       [=](const Vec3& c, Float alpha) { return plain(c * gain, alpha); }, false, true});
    }
    // A mistake in the lighting leaves the sky as it was.
    for (const float factor :
         pair.instances.channels().empty() ? std::vector<float>() : std::vector{kPi, kInvPi}) {
        all.push_back({Finding{"exposure", describe_gain(factor) + " The background is right."},
                       [=](const Vec3& c, Float alpha) { return plain(c * factor, alpha); }, true});
    }
    if (!pair.is_display && ceiling > 0) {
        all.push_back({Finding{"clamped", fmt::format("The capture is clamped at {:.4g}: check the target's "
                                                      "format, and any clamp in the shader.",
                                                      ceiling)},
                       [=](const Vec3& c, Float) { return lower(c, Vec3(ceiling)); }, false, true});
    }
    if (pair.golden_is_quantized() || !pair.layer.empty()) return all;
    const float exposure = pair.is_display ? std::exp2(pair.display.exposure_stops) : 1;
    for (const ToneCurve& curve : usual_tone_curves()) {
        const std::string detail =
            fmt::format("The capture has {}, and the golden is {}.", curve.name,
                        pair.is_display ? "shown as " + name_of(pair.display.transform) : "linear");
        const auto mapped = [=, &pair](const Vec3& c, Float alpha) {
            const Vec3 color = curve.apply(straight(c, alpha) * exposure);
            return pair.is_display ? srgb_from_linear(color) : color;
        };
        all.push_back({Finding{"tone-mapping", detail}, mapped, false, true});
        // A curve in the materials' shaders never meets the clear colour.
        if (!pair.instances.channels().empty())
            all.push_back({Finding{"tone-mapping", detail}, mapped, true, true});
    }
    if (pair.is_display) {
        all.push_back(
            {Finding{"gamma", "The capture is encoded with a plain gamma of 2.2, and not with sRGB's curve."},
             [=, &pair](const Vec3& c, Float alpha) {
                 return each(pair.display.tone_map(straight(c, alpha)),
                             [](Float x) { return pow(x, 1 / 2.2f); });
             },
             false, true});
    }
    return all;
}

}  // namespace

std::string describe_factor(double factor) {
    if (is_near(factor, kPi)) return "pi times too bright";
    if (is_near(factor, kInvPi)) return "too dim by a factor of pi";
    if (factor >= 1.95) return fmt::format("{:.3g} times too bright", factor);
    return fmt::format("{:.2g}% too {}", min(100 * abs(factor - 1), 99.0), factor < 1 ? "dim" : "bright");
}

std::vector<Finding> diagnose(const ImagePair& pair, const Tolerance& tolerance,
                              std::vector<std::string>& notes) {
    std::optional<size_t> allowed;
    std::vector<Finding> best;
    const float ceiling = pair.brightest_in_capture();
    for (const Layout& layout : layouts()) {
        const Trial trial(pair, tolerance, layout);
        for (const Coloring& coloring : colorings(pair, trial.gain(), ceiling)) {
            const size_t off = trial.pixels_off(coloring, allowed.value_or(~size_t{0}));
            if (!allowed) {
                if (off < kFewestPixelsOff) return {};
                allowed = size_t(kMostUnexplained * double(off));
            } else if (off <= *allowed) {
                if (coloring.needs_shading && !shows_shading(pair, !coloring.spares_background)) {
                    if (layout.finding || !best.empty() || coloring.finding->cause != "exposure") continue;
                    notes.push_back(
                        fmt::format("The capture is {}. The picture is too plain to tell a wrong light or "
                                    "exposure from a wrong normal or BRDF.",
                                    describe_factor(trial.gain())));
                    return {};
                }
                best.clear();
                for (const auto& finding : {layout.finding, coloring.finding}) {
                    if (finding) best.push_back(*finding);
                }
                // Simpler stories come first, so another must explain far more to take this one's place.
                if (off < kFewestPixelsOff) return best;
                allowed = off / 4;
            }
        }
    }
    return best;
}

}  // namespace tehon
