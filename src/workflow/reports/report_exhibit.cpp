#include "workflow/reports/report_exhibit.h"

#include "base/parallel.h"
#include "compare/magma.h"
#include "image/image_file.h"
#include "workflow/escape.h"
#include "workflow/reports/report_stills.h"
#include "workflow/reports/report_values.h"

namespace tehon {
namespace {

/// Above this, ten planes of floats are more than a browser holds in one array.
constexpr size_t kMostViewerPixels = size_t{40} << 20;

Outcome way_of_failing(const ImagePair& pair, size_t i) {
    float color_change = 0, color_distance = 0, alpha_distance = 0;
    for (int c = 0; c < int(pair.golden.channels().size()); ++c) {
        const float change = pair.capture.plane(c)[i] - pair.golden.plane(c)[i];
        if (!std::isfinite(pair.capture.plane(c)[i]) || !std::isfinite(pair.golden.plane(c)[i]))
            return Outcome::kNonFinite;
        if (c == 3) {
            alpha_distance = abs(change);
        } else if (abs(change) > color_distance) {
            color_distance = abs(change);
            color_change = change;
        }
    }
    // A clear pixel of an integer picture has no colour, so its colour follows its alpha.
    const bool is_clear =
        pair.is_display && alpha_distance > 0 && min(pair.golden.plane(3)[i], pair.capture.plane(3)[i]) == 0;
    if (is_clear || alpha_distance > 4 * color_distance) return Outcome::kAlpha;
    return color_change > 0 ? Outcome::kHigher : Outcome::kLower;
}

std::vector<Outcome> outcomes_of(const Comparison& c) {
    std::vector<Outcome> outcomes;
    for (const PixelState state : pixel_states(c)) {
        outcomes.push_back(state == PixelState::kMasked    ? Outcome::kMasked
                           : state == PixelState::kWithin  ? Outcome::kPassed
                           : state == PixelState::kExcused ? Outcome::kExcused
                                                           : way_of_failing(c.pair, outcomes.size()));
    }
    return outcomes;
}

Image planes_of(const Comparison& c, std::span<const Outcome> outcomes) {
    const ImagePair& pair = c.pair;
    Image planes(pair.width(), pair.height(), {});
    const size_t count = planes.pixel_count();
    const auto add = [&](const std::string& name) { return planes.plane(planes.add_channel(name)); };
    for (const auto& [side, image] : {std::pair{"golden.", &pair.golden}, {"capture.", &pair.capture}}) {
        for (int channel = 0; channel < int(image->channels().size()); ++channel)
            std::copy_n(image->plane(channel), count, add(side + image->channels()[size_t(channel)]));
    }
    float* flip = add("flip");
    for (size_t i = 0; i < count; i += kLanes)
        quantize(Float::load(c.metrics.flip_map.data() + i), 8).store(flip + i, ptrdiff_t(count - i));
    if (outcomes.empty()) return planes;
    std::ranges::transform(outcomes, add("outcome"), [](Outcome outcome) { return float(outcome); });
    float* kinds = add("kind");
    for (size_t i = 0; i < count; i += kLanes) to_float(pair.kinds(i)).store(kinds + i, ptrdiff_t(count - i));
    return planes;
}

bool holds_bytes(const ImagePair& pair) {
    return pair.is_display && (pair.precision == Precision::kEightBit || pair.golden.integer_bits == 8 ||
                               pair.capture.integer_bits == 8);
}

Json record_of(const Attachment& attachment) { return {attachment.extension, base64(attachment.bytes)}; }

Attachment attachment_in(const Json& record) {
    const std::string extension = record.at(0);
    if (!extension.empty() && extension != ".png" && extension != ".jpg" && extension != ".js")
        fail("a part holds a picture of the unknown kind \"{}\"", extension);
    return {extension, from_base64(record.at(1).get_ref<const std::string&>())};
}

}  // namespace

std::vector<Attachment*> Exhibit::pictures() {
    std::vector<Attachment*> all;
    for (Still& still : stills) all.insert(all.end(), {&still.picture, &still.thumbnail});
    return all;
}

std::optional<Attachment> Exhibit::values_rounded_to(int bits) const {
    if (values.bytes.empty() || settings.at("integers")) return {};
    Image planes = unpack_planes(values.bytes);
    round_planes(planes, bits);
    return Attachment{".js", pack_planes(planes)};
}

void Exhibit::take_rounded_values(Attachment rounded, int bits) {
    values = std::move(rounded);
    settings["bits"] = bits;
    settings["rounding"] = rounding_error(bits);
}

Exhibit exhibit_of(const Comparison& c, const ExhibitStyle& style) {
    const ImagePair& pair = c.pair;
    Look look = look_for(pair.golden, pair.display, pair.is_display);
    if (style.detail == Detail::kThumbnail) {
        const Attachment thumbnail = thumbnail_of(pair.capture, look);
        return {{{style.capture, thumbnail, thumbnail}}};
    }

    const std::vector<Outcome> outcomes = style.tolerance ? outcomes_of(c) : std::vector<Outcome>();
    std::array<size_t, kOutcomeStyles.size()> counts{};
    for (const Outcome outcome : outcomes) ++counts[size_t(outcome)];
    const auto count = [&](Outcome outcome) { return counts[size_t(outcome)]; };
    look.shows_alpha = count(Outcome::kAlpha) > count(Outcome::kHigher) + count(Outcome::kLower);
    const std::string channel = look.shows_alpha ? ", alpha" : "";

    Exhibit exhibit{std::vector<Still>(3)};
    const bool has_values = style.detail == Detail::kValues && pair.golden.pixel_count() <= kMostViewerPixels;
    parallel_invoke({[&] {
                         if (has_values) exhibit.values = {".js", pack_planes(planes_of(c, outcomes))};
                     },
                     [&] { exhibit.stills[0] = picture_still(style.golden + channel, pair.golden, look); },
                     [&] { exhibit.stills[1] = picture_still(style.capture + channel, pair.capture, look); },
                     [&] {
                         exhibit.stills[2] = style.tolerance
                                                 ? outcome_still(outcomes, pair.golden, look)
                                                 : picture_still("FLIP error",
                                                                 in_magma(c.metrics.flip_map.data(),
                                                                          pair.width(), pair.height()),
                                                                 {Encoding::kRaw});
                     }});
    if (!has_values) return exhibit;
    exhibit.settings = {{"names", Json::array({style.golden, style.capture})},
                        {"size", {pair.width(), pair.height()}},
                        {"origin", {pair.origin.x, pair.origin.y}},
                        {"worst", {c.tally.worst_pixel.x, c.tally.worst_pixel.y}},
                        {"encoding", name_of(look.encoding)},
                        {"exposure", look.exposure_stops},
                        {"channel", look.shows_alpha ? "A" : "RGB"},
                        {"integers", pair.is_display},
                        {"top", holds_bytes(pair) ? 255 : 0}};
    if (style.tolerance) exhibit.settings["counts"] = counts;
    return exhibit;
}

Still still_of(const std::string& caption, const Image& file, const std::string& layer) {
    const auto [r, g, b] = file.color_channels(file.find_layer(layer) ? layer : "");
    const Image colors = file.extract(file.rect(), {r, g, b});
    const Display display = layer.empty() ? Display() : Display{DisplayTransform::kRaw};
    return picture_still(fmt::format("{}, {}x{}", caption, file.width(), file.height()), colors,
                         look_for(colors, display, file.integer_bits > 0));
}

Json viewer_legend() {
    Json legend = {{"kinds", kNames<Fragility>}};
    for (const OutcomeStyle& style : kOutcomeStyles) {
        legend["outcomes"].push_back({{"name", style.name},
                                      {"color", style.color},
                                      {"shading", style.shading},
                                      {"fails", style.fails}});
    }
    Image ramp(256, 1, {"error"});
    for (int x = 0; x < ramp.width(); ++x) ramp.plane(0)[x] = float(x) / 255;
    const Image magma = in_magma(ramp.plane(0), ramp.width(), 1);
    for (int x = 0; x < magma.width(); ++x) {
        const auto code = [&](int channel) { return std::lrint(255 * magma.plane(channel)[x]); };
        legend["magma"].push_back({code(0), code(1), code(2)});
    }
    return legend;
}

Json record_of(const Exhibit& exhibit) {
    Json stills = Json::array();
    for (const Still& still : exhibit.stills)
        stills.push_back({still.caption, record_of(still.picture), record_of(still.thumbnail)});
    return {{"stills", stills}, {"values", record_of(exhibit.values)}, {"settings", exhibit.settings}};
}

Exhibit exhibit_in(const Json& record) {
    Exhibit exhibit{{}, attachment_in(record.at("values")), record.at("settings")};
    for (const Json& still : record.at("stills"))
        exhibit.stills.push_back({still.at(0), attachment_in(still.at(1)), attachment_in(still.at(2))});
    return exhibit;
}

}  // namespace tehon
