#include "workflow/reports/report_stills.h"

#include "base/text.h"
#include "image/image_file.h"

namespace tehon {
namespace {

constexpr int kStillSide = 960, kThumbnailSide = 192;

/// How many pixels each way become one, so that neither side is longer than `side`.
int shrinkage(const Image& image, int side) { return (max(image.width(), image.height()) + side - 1) / side; }

/// Calls `visit(small pixel, large pixel)` for each of the large picture's.
template <class Visit>
void for_each_covered(const Image& large, int factor, Visit visit) {
    const auto small_width = size_t((large.width() + factor - 1) / factor);
    for (int y = 0; y < large.height(); ++y) {
        for (int x = 0; x < large.width(); ++x)
            visit(size_t(y / factor) * small_width + size_t(x / factor),
                  size_t(y) * size_t(large.width()) + size_t(x));
    }
}

Image shrunk(const Image& shown, int factor) {
    Image small((shown.width() + factor - 1) / factor, (shown.height() + factor - 1) / factor,
                {"R", "G", "B"});
    std::vector<Vec3f> sums(small.pixel_count(), Vec3f(0));
    std::vector<float> counts(small.pixel_count());
    const ColorView colors(shown, {0, 1, 2});
    for_each_covered(shown, factor, [&](size_t to, size_t from) {
        sums[to] += colors[from];
        ++counts[to];
    });
    for (int c = 0; c < 3; ++c) {
        for (size_t i = 0; i < sums.size(); ++i) small.plane(c)[i] = sums[i][c] / counts[i];
    }
    return small;
}

Image on_screen(const Image& colors, const Look& look) {
    Image shown(colors.width(), colors.height(), {"R", "G", "B"});
    const ColorView view(colors, look.shows_alpha ? std::array{3, 3, 3} : std::array{0, 1, 2});
    const Encoding encoding = look.shows_alpha ? Encoding::kRaw : look.encoding;
    const float scale = look.shows_alpha ? 1 : std::exp2(look.exposure_stops);
    const auto [r, g, b] = kOutcomeStyles[size_t(Outcome::kNonFinite)].color;
    const Vec3 non_finite(Vec3f(float(r), float(g), float(b)) / 255);
    for (size_t i = 0; i < shown.pixel_count(); i += kLanes) {
        const Vec3 values = view.packet(i),
                   color = each(values * scale, [&](Float x) {
                       if (encoding == Encoding::kSigned) return saturate(0.5f + 0.5f * x);
                       return encoding == Encoding::kLinear ? srgb_from_linear(saturate(x)) : saturate(x);
                   });
        store_colors(select(is_finite(values), color, non_finite), shown, i, shown.pixel_count());
    }
    return shown;
}

/// Flat colours are smaller as PNG, and exact.
Attachment smaller_encoding(Image shown) {
    std::string png = encode_image(shown, "still.png");
    shown.metadata["Compression"] = "jpeg:65";
    std::string jpeg = encode_image(shown, "still.jpg");
    constexpr size_t kSmallAnyway = 2000;
    return png.size() <= jpeg.size() + kSmallAnyway ? Attachment{".png", std::move(png)}
                                                    : Attachment{".jpg", std::move(jpeg)};
}

/// A pixel takes the worst outcome that it covers, and sparse failures spread to their neighbours, so that
/// neither shrinking nor JPEG loses a speck or a thin line.
Image outcome_map(std::span<const Outcome> outcomes, const Image& shown_golden, int side) {
    const int factor = shrinkage(shown_golden, side);
    Image map = shrunk(shown_golden, factor);
    std::vector<Outcome> worst(map.pixel_count(), Outcome::kMasked);
    for_each_covered(shown_golden, factor,
                     [&](size_t to, size_t from) { worst[to] = std::max(worst[to], outcomes[from]); });
    const auto fails = [](Outcome outcome) { return kOutcomeStyles[size_t(outcome)].fails; };
    const std::vector<Outcome> unspread = worst;
    const double share = double(std::ranges::count_if(worst, fails)) / double(worst.size());
    const int reach = (share < 0.01 ? 1 : 0) + (share < 0.1 ? map.width() / 400 : 0);
    for (int i = 0; i < int(worst.size()); ++i) {
        if (!fails(unspread[size_t(i)])) continue;
        const Rect patch =
            Rect{i % map.width() - reach, i / map.width() - reach, 2 * reach + 1, 2 * reach + 1}.within(
                map.rect());
        for (int y = patch.y; y < patch.bottom(); ++y) {
            for (Outcome& outcome : std::span(worst).subspan(
                     size_t(y) * size_t(map.width()) + size_t(patch.x), size_t(patch.width)))
                outcome = std::max(outcome, unspread[size_t(i)]);
        }
    }
    for (size_t i = 0; i < worst.size(); ++i) {
        const OutcomeStyle& style = kOutcomeStyles[size_t(worst[i])];
        const double grey = (map.plane(0)[i] + map.plane(1)[i] + map.plane(2)[i]) / 3;
        for (int c = 0; c < 3; ++c)
            map.plane(c)[i] =
                float(style.color[size_t(c)] * (1 - style.shading + style.shading * grey) / 255);
    }
    return map;
}

}  // namespace

Look look_for(const Image& colors, const Display& display, bool holds_integers) {
    const bool is_raw = display.transform == DisplayTransform::kRaw;
    if (holds_integers) return {is_raw ? Encoding::kRaw : Encoding::kSrgb};
    Look look{is_raw ? Encoding::kRaw : Encoding::kLinear, display.exposure_stops};

    // Each level counts once, so that a flat background does not decide.
    std::vector<float> levels;
    const ColorView view(colors, {0, 1, 2});
    for (size_t i = 0; i < colors.pixel_count(); i += colors.pixel_count() / 8192 | 1) {
        const float level = max_component(abs(view[i]));
        if (level > 0 && std::isfinite(level)) levels.push_back(level);
        if (is_raw && min_component(view[i]) < 0) look.encoding = Encoding::kSigned;
    }
    if (levels.empty()) return look;
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    const float scale = std::exp2(look.exposure_stops), middle = levels[levels.size() / 2],
                high = levels[levels.size() * 95 / 100];
    if (middle * scale > 1 || high * scale < 1.f / 32) look.exposure_stops = 0 - std::ceil(std::log2(high));
    return look;
}

Attachment thumbnail_of(const Image& colors, const Look& look) {
    return smaller_encoding(shrunk(on_screen(colors, look), shrinkage(colors, kThumbnailSide)));
}

Still picture_still(const std::string& caption, const Image& colors, const Look& look) {
    const Image shown = on_screen(colors, look);
    const bool is_exposed = look.exposure_stops != 0 && !look.shows_alpha;
    return {is_exposed ? fmt::format("{}, at {:+g} EV", caption, look.exposure_stops) : caption,
            smaller_encoding(shrunk(shown, shrinkage(shown, kStillSide))),
            smaller_encoding(shrunk(shown, shrinkage(shown, kThumbnailSide)))};
}

Still outcome_still(std::span<const Outcome> outcomes, const Image& golden, const Look& look) {
    std::vector<std::string> key;
    for (size_t o = 0; o < kOutcomeStyles.size(); ++o) {
        const auto count = std::ranges::count(outcomes, Outcome(o));
        if (count > 0 && Outcome(o) != Outcome::kPassed)
            key.push_back(
                fmt::format("{} {} ({})", count, kOutcomeStyles[o].name, kOutcomeStyles[o].color_name));
    }
    const Image shown = on_screen(golden, look);
    return {"Failed pixels: " + (key.empty() ? "none" : join(key)),
            smaller_encoding(outcome_map(outcomes, shown, kStillSide)),
            smaller_encoding(outcome_map(outcomes, shown, kThumbnailSide))};
}

}  // namespace tehon
