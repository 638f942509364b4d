#include "compare/image_pair.h"

#include "image/crop.h"
#include "image/image_file.h"

namespace tehon {
namespace {

constexpr size_t kChunk = 1 << 14;

/// Three channels as R, G, B, then any others.
Image take(Image image, const Rect& region, const std::array<int, 3>& colors, std::optional<int> alpha) {
    std::vector<int> channels(colors.begin(), colors.end());
    if (alpha) channels.push_back(*alpha);
    const std::vector<std::string> names = {"R", "G", "B", "A"};
    return std::move(image).rearranged(region, channels,
                                       {names.begin(), names.begin() + ptrdiff_t(channels.size())});
}

/// Where the two files lie, in the coordinates that regions are given in.
struct Placement {
    Rect golden, capture, frame;
};

/// Pictures of one size lie on each other, unless they are different crops.
Placement place(const Image& golden, const Image& capture) {
    const std::optional<Crop> golden_crop = crop_of(golden), capture_crop = crop_of(capture);
    const Crop g = golden_crop.value_or(Crop{golden.rect(), golden.rect()}),
               c = capture_crop.value_or(Crop{capture.rect(), capture.rect()});
    if (g.frame == c.frame && g.part != c.part) return {g.part, c.part, g.frame};
    if (golden.rect() == capture.rect()) return {golden.rect(), golden.rect(), golden.rect()};
    const auto tag = capture.metadata.find("Orientation");
    fail("the sizes differ: the golden is {}x{}{} and the capture {}x{}{}", golden.width(), golden.height(),
         golden_crop ? fmt::format(" (a crop of {}x{})", g.frame.width, g.frame.height) : "", capture.width(),
         capture.height(),
         tag != capture.metadata.end() && tag->second != "1"
             ? ", with an EXIF orientation tag, which is not applied"
             : "");
}

/// A region as the pixels of a file that lies at `file`.
Rect within_file(const Rect& region, const Rect& file, const Rect& frame, const char* which) {
    if (region.empty() || region.within(frame) != region)
        fail("the region is not within the {}x{} picture", frame.width, frame.height);
    if (region.within(file) != region)
        fail("the {} is only the crop {},{},{},{}; give a region within that", which, file.x, file.y,
             file.width, file.height);
    return {region.x - file.x, region.y - file.y, region.width, region.height};
}

Image copy_of(const Image& image) { return image.cropped(image.rect()); }

}  // namespace

std::optional<int> fourth_channel(const Image& image, const std::string& layer) {
    const std::array<int, 3> colors = image.color_channels(layer);
    const std::string prefix = *image.find_layer(layer) + ".";
    std::vector<std::string> others;
    for (const std::string& name : image.channels()) {
        if (name.starts_with(prefix) && name.rfind('.') + 1 == prefix.size() &&
            std::ranges::count(colors, image.find(name)) == 0)
            others.push_back(name);
    }
    if (others.size() > 1)
        fail("the layer {} has more than four channels; compare one at a time, as with --layer {}", layer,
             others[0]);
    return others.empty() ? std::nullopt : image.find(others[0]);
}

ImagePair::ImagePair(Image golden_file, Image capture_file, const Selection& selection,
                     std::optional<Precision> target) {
    const Placement at = place(golden_file, capture_file);
    const Rect chosen = selection.region.value_or(at.golden);
    const Rect region = within_file(chosen, at.golden, at.frame, "golden"),
               capture_region = within_file(chosen, at.capture, at.frame, "capture");
    if (selection.mask != nullptr && selection.mask->rect() != golden_file.rect() &&
        selection.mask->rect() != at.frame)
        fail("the mask is {}x{}, not the pictures' size", selection.mask->width(), selection.mask->height());
    origin = {chosen.x, chosen.y};
    const Rect crop = crop_of(golden_file).value_or(Crop{}).part;
    place_in_frame = {crop.x + region.x, crop.y + region.y};
    layer = selection.layer;

    const auto coarser = [](int a, int b) { return a == 0 || b == 0 ? max(a, b) : min(a, b); };
    bits_ = target == Precision::kEightBit
                ? 8
                : min(16, coarser(golden_file.integer_bits, capture_file.integer_bits));
    is_display = bits_ > 0;
    precision = target.value_or(bits_ == 8 ? Precision::kEightBit
                                           : max(golden_file.float_precision, capture_file.float_precision));
    shared_rounding_ = golden_file.shared_rounding + capture_file.shared_rounding;
    display = selection.layer.empty() ? with_context("the golden", [&] { return display_of(golden_file); })
                                      : Display{DisplayTransform::kRaw};

    // Engines leave anything in alpha, so it counts only if the golden has a use for it.
    std::optional<int> golden_fourth = golden_file.alpha_channel(),
                       capture_fourth = capture_file.alpha_channel();
    const bool golden_is_see_through = layer.empty() && golden_file.has_transparency();
    const bool is_see_through = golden_is_see_through && capture_fourth;
    if (golden_is_see_through && !capture_fourth)
        unmatched_alpha = golden_file.extract(region, {*golden_fourth});
    if (capture_file.has_transparency())
        capture_alpha = capture_file.extract(capture_region, {*capture_fourth});
    if (const auto marks = golden_file.find(kFragileChannel)) {
        kinds_ = golden_file.extract(region, {*marks});
        has_marks_ = true;
    }
    if (const auto instance = golden_file.find(kInstanceChannel))
        instances = golden_file.extract(region, {*instance});
    // A capture of one layer usually holds it as its colour.
    const bool capture_has_layer = capture_file.find_layer(layer) ||
                                   (capture_file.layers().size() > 1 && !capture_file.rgb_channels(""));
    const auto golden_colors = with_context("the golden", [&] { return golden_file.color_channels(layer); });
    const auto capture_colors = with_context(
        "the capture", [&] { return capture_file.color_channels(capture_has_layer ? layer : ""); });
    const std::string first_channel = golden_file.channels()[size_t(golden_colors[0])];
    holds_colors = first_channel == "Y" || golden_file.rgb_channels(*golden_file.find_layer(layer));
    if (!layer.empty()) {
        golden_fourth = fourth_channel(golden_file, layer);
        if (golden_fourth && capture_has_layer) capture_fourth = fourth_channel(capture_file, layer);
        if (golden_fourth && !capture_fourth) {
            fail(
                "the capture has nothing to set against the golden's {}; capture all four channels, or "
                "compare "
                "one, as with --layer {}",
                golden_file.channels()[size_t(*golden_fourth)], first_channel);
        }
    }
    if (layer.empty() ? !is_see_through : !golden_fourth) golden_fourth = capture_fourth = std::nullopt;
    golden = take(std::move(golden_file), region, golden_colors, golden_fourth);
    capture = take(std::move(capture_file), capture_region, capture_colors, capture_fourth);

    if (is_display && golden.integer_bits == 0) radiance_ = copy_of(golden);
    for (Image* image : {&golden, &capture}) {
        if (!is_display || (image->integer_bits == bits_ && !is_see_through)) continue;
        const ColorView colors(*image);
        parallel_chunks(image->pixel_count(), kChunk, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; i += kLanes) {
                const Float alpha = is_see_through ? Float::load(image->plane(3) + i) : 1;
                const Vec3 color = colors.packet(i);
                // Integer files hold straight alpha, under which the colour of a clear pixel means nothing.
                const Vec3 value = image->integer_bits == 0
                                       ? value_of(color / alpha)
                                       : each(color, [&](Float x) { return quantize(x, bits_); });
                store_colors(select(is_finite(color), keep(quantize(alpha, bits_) > 0, value), color), *image,
                             i, end);
            }
        });
    }

    if (selection.mask != nullptr)
        apply_mask(selection.mask->cropped(selection.mask->rect() == at.frame ? chosen : region));

    // Every few packets tell the brightness well enough.
    const ColorView colors(golden);
    double sum = 0, lit = 0;
    for (size_t i = 0, step = (golden.pixel_count() / 65536 | 1) * 16; i < golden.pixel_count(); i += step) {
        for (size_t first = i; first < min(i + 16, golden.pixel_count()); first += kLanes) {
            const Float brightness = max_component(abs(linear(colors.packet(first))));
            for_each_lane(counted(first, golden.pixel_count()) & (brightness > 0) & is_finite(brightness),
                          [&](int lane) {
                              sum += brightness[lane];
                              ++lit;
                          });
        }
    }
    if (lit > 0) level_ = float(min(1.0, 4 * sum / lit));
    if (!has_marks_) guess_kinds();
}

ImagePair ImagePair::against(Image picture, const Rect& window) const {
    Image seen = capture.cropped(window);
    seen.integer_bits = bits_;
    seen.metadata.clear();
    picture.metadata = {{kDisplayKey, name_of(display.transform)},
                        {kExposureKey, fmt::format("{}", display.exposure_stops)}};
    const Image mask = mask_.cropped(window);
    ImagePair other(std::move(picture), std::move(seen), {.mask = mask.channels().empty() ? nullptr : &mask},
                    precision);
    other.level_ = level_;
    other.shared_rounding_ = shared_rounding_;
    return other;
}

ImagePair ImagePair::with_golden_times(float gain) const {
    Image picture = copy_of(radiance_.channels().empty() ? golden : radiance_);
    const size_t end = golden.pixel_count();
    for (size_t i = 0; i < end; i += kLanes) store_colors(golden_radiance(i), picture, i, end);
    picture.integer_bits = 0;
    std::copy_n(kinds_.plane(0), end, picture.plane(picture.add_channel(kFragileChannel)));
    if (!instances.channels().empty())
        std::copy_n(instances.plane(0), end, picture.plane(picture.add_channel(kInstanceChannel)));
    ImagePair other = against(std::move(picture), golden.rect());
    for (size_t i = 0; i < end; i += kLanes)
        store_colors(other.value_of(other.golden_radiance(i) * gain), other.capture, i, end);
    return other;
}

void ImagePair::apply_mask(const Image& mask) {
    const ColorView shown = with_context("the mask", [&] { return ColorView(mask); });
    mask_ = Image(mask.width(), mask.height(), {"Y"});
    float* weights = mask_.plane(0);
    for (size_t i = 0; i < mask.pixel_count(); ++i) {
        weights[i] = max_component(shown[i]);
        if (weights[i] > 0) continue;

        // So that filters carry no error in from outside.
        for (int c = 0; c < int(golden.channels().size()); ++c) {
            float& expected = golden.plane(c)[i];
            capture.plane(c)[i] = expected = std::isfinite(expected) ? expected : 0;
        }
    }
    if (std::none_of(weights, weights + mask.pixel_count(), [](float shown_here) { return shown_here > 0; }))
        fail("the mask is all black, so there is nothing to compare");
}

void ImagePair::guess_kinds() {
    kinds_ = Image(width(), height(), {kFragileChannel});
    const ColorView colors(golden);
    const auto w = size_t(width());
    const size_t last = golden.pixel_count() - 1;
    parallel_chunks(golden.pixel_count(), kChunk, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; i += kLanes) {
            const Vec3 own = colors.packet(i);
            Float contrast = 0;
            for (const size_t other : {i - 1, i + 1, i - w, i + w}) {
                // At the picture's ends, a lane with no such neighbour is its own.
                Vec3 neighbour = own;
                if (other <= last && other + kLanes - 1 <= last) {
                    neighbour = colors.packet(other);
                } else {
                    for (int lane = 0; lane < kLanes; ++lane) {
                        if (other + size_t(lane) <= last)
                            set_lane(neighbour, lane, colors[other + size_t(lane)]);
                    }
                }
                contrast = max(max_component(abs(neighbour - own)), contrast);
            }
            keep(contrast > 0.03f * max(max_component(own), is_display ? 1 : level_),
                 Float(float(Fragility::kSilhouette)))
                .store(kinds_.plane(0) + i, ptrdiff_t(end - i));
        }
    });
}

Mask ImagePair::counted(size_t first, size_t end) const {
    const Mask inside = lanes_below(int(min<size_t>(end - first, kLanes)));
    return mask_.channels().empty() ? inside : inside & (Float::load(mask_.plane(0) + first) > 0);
}

float ImagePair::brightest_in_capture() const {
    const ColorView colors(capture, {0, 1, 2});
    float brightest = 0;
    for (size_t i = 0; i < capture.pixel_count(); ++i) brightest = max(max_component(colors[i]), brightest);
    return brightest;
}

Vec3 ImagePair::linear(const Vec3& value) const {
    if (!is_display || display.transform == DisplayTransform::kRaw) return value;
    if (bits_ != 8) return linear_from_srgb(value);
    static const std::array<float, 256> kDecoded = [] {
        std::array<float, 256> table;
        for (int i = 0; i < 256; i += kLanes)
            linear_from_srgb((Float::iota() + float(i)) / 255).store(&table[size_t(i)]);
        return table;
    }();
    return each(value, [](Float x) { return gather(kDecoded.data(), nearest_int(saturate(x) * 255)); });
}

Vec3 ImagePair::golden_radiance(size_t first) const {
    return radiance_.channels().empty() ? linear(ColorView(golden, {0, 1, 2}).packet(first))
                                        : ColorView(radiance_, {0, 1, 2}).packet(first);
}

Vec3 ImagePair::value_of(const Vec3& radiance) const {
    return is_display ? each(display.encode(radiance), [&](Float x) { return quantize(x, bits_); })
                      : radiance;
}

Float ImagePair::error(const Vec3& low, const Vec3& high, const Vec3& value) const {
    // Two steps of the format, since GPUs may round toward zero, and blending rounds again.
    const Vec3f steps = precision == Precision::kHalf        ? Vec3f(0x1p-9f)
                        : precision == Precision::kR11G11B10 ? Vec3f(0x1p-5f, 0x1p-5f, 0x1p-4f)
                                                             : Vec3f(0);
    const Vec3 code(code_step());
    const Vec3 nearest = upper(lower(value, high + code), low - code);
    if (all(nearest == value)) return 0;
    const Vec3 expected = linear(nearest), seen = linear(value);
    // R11G11B10 has no sign.
    const Vec3 storable = precision == Precision::kR11G11B10 ? upper(expected, Vec3(0)) : expected;
    const Float peak = max_component(abs(expected));
    return max(max_component(abs(seen - storable) - abs(storable) * steps) - peak * shared_rounding_, 0) /
           max(peak, level_);
}

Float ImagePair::alpha_error(Float expected, Float seen) const {
    const Float apart = abs(expected - seen);
    return select(is_finite(apart), max(apart - (is_display ? 1.5f / 255 : 0), 0) / max(abs(expected), 1),
                  kInfinity);
}

Float ImagePair::color_error(size_t first) const {
    const Vec3 expected = ColorView(golden, {0, 1, 2}).packet(first),
               seen = ColorView(capture, {0, 1, 2}).packet(first);
    return select(is_finite(expected) & is_finite(seen), error(expected, expected, seen), kInfinity);
}

Float ImagePair::error(size_t first) const {
    if (!has_alpha()) return color_error(first);
    return max(color_error(first),
               alpha_error(Float::load(golden.plane(3) + first), Float::load(capture.plane(3) + first)));
}

}  // namespace tehon
