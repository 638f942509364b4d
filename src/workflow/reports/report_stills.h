// The small 8-bit pictures of a report. The viewer in report_viewer.js starts with the same look.
#pragma once

#include "workflow/reports/report_exhibit.h"

namespace tehon {

/// What a picture's values are. A layer's are shown as they stand, with 0 as grey if some are negative.
enum class Encoding { kLinear, kSrgb, kRaw, kSigned };
template <>
inline constexpr auto kNames<Encoding> = std::array{"linear", "srgb", "raw", "signed"};

/// How values become colours on a screen. There is no tone curve, which would hide differences.
struct Look {
    Encoding encoding = Encoding::kLinear;
    float exposure_stops = 0;
    bool shows_alpha = false;
};

/// The display's own exposure, unless that leaves the picture white or black, as it does depth.
Look look_for(const Image& colors, const Display& display, bool holds_integers);

/// What became of a pixel.
enum class Outcome : uint8_t { kMasked, kPassed, kExcused, kHigher, kLower, kAlpha, kNonFinite };

struct OutcomeStyle {
    const char* name;
    std::array<int, 3> color;
    const char* color_name;
    double shading;  ///< How much of the golden's brightness shows through.
    bool fails;
};

/// By Outcome.
inline constexpr std::array<OutcomeStyle, 7> kOutcomeStyles = {
    {{"masked out", {20, 28, 48}, "navy", 0, false},
     {"within limits", {112, 112, 112}, "grey", 0.8, false},
     {"excused", {64, 150, 110}, "green", 0.3, false},
     {"too bright", {255, 80, 48}, "red", 0.4, true},
     {"too dark", {56, 150, 255}, "blue", 0.4, true},
     {"off in alpha", {255, 214, 0}, "yellow", 0.3, true},
     {"NaN or infinite", {255, 0, 255}, "magenta", 0, true}}};

/// The first three channels of `colors` are shown, or its fourth.
Attachment thumbnail_of(const Image& colors, const Look& look);
Still picture_still(const std::string& caption, const Image& colors, const Look& look);
/// The golden in grey, with the pixels that failed in colour. The caption is its key.
Still outcome_still(std::span<const Outcome> outcomes, const Image& golden, const Look& look);

}  // namespace tehon
