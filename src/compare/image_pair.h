// A golden and a capture, brought to where their values can be set side by side.
#pragma once

#include "compare/separable.h"
#include "compare/tolerance.h"
#include "image/color.h"
#include "image/image.h"

namespace tehon {

struct Selection {
    std::string layer;
    std::optional<Rect> region;
    const Image* mask = nullptr;  ///< Pixels count where it is not black.
};

/// If either holds integers, values are compared as the display has them, and otherwise linear.
class ImagePair {
public:
    ImagePair(Image golden, Image capture, const Selection& selection, std::optional<Precision> target);

    /// The same capture, within `window`, against another linear picture of the window's size.
    ImagePair against(Image picture, const Rect& window) const;
    /// The same golden against itself times `gain`.
    ImagePair with_golden_times(float gain) const;

    int width() const { return golden.width(); }
    int height() const { return golden.height(); }
    Vec2i size() const { return {width(), height()}; }

    /// The lanes of a packet that count, given where its row or the picture ends.
    Mask counted(size_t first, size_t end) const;
    /// As a Fragility: the golden's own marks, or a guess from its contrast.
    Int kinds(size_t first) const {
        return clamp(to_int(Float::load(kinds_.plane(0) + first)), 0, int(kFragilities) - 1);
    }
    Fragility kind_at(size_t pixel) const { return Fragility(kinds(pixel)[0]); }
    /// As in the golden's marks.part; 0 if it has none.
    int instance_at(size_t pixel) const {
        return instances.channels().empty() ? 0 : int(clamp(instances.plane(0)[pixel], 0.f, 1e9f));
    }
    bool has_marks() const { return has_marks_; }
    bool has_alpha() const { return golden.channels().size() > 3; }
    /// The step between a display's values; 0 for floats.
    float code_step() const { return is_display ? 1 / float((1 << bits_) - 1) : 0; }

    float brightest_in_capture() const;

    Vec3 linear(const Vec3& value) const;
    /// The golden as it was before any display transform, and the way from such a colour to a value.
    Vec3 golden_radiance(size_t first) const;
    Vec3 value_of(const Vec3& radiance) const;
    bool golden_is_quantized() const { return is_display && radiance_.channels().empty(); }

    /// How far a value is from [low, high], beyond the target's rounding, relative to the brightness there.
    Float error(const Vec3& low, const Vec3& high, const Vec3& value) const;
    Float alpha_error(Float expected, Float seen) const;
    Float color_error(size_t first) const;
    /// Of the capture against the golden, alpha included. Infinite where either is not finite.
    Float error(size_t first) const;

    /// R, G, B, and A if the golden is see-through and both have it, or if the layer has a fourth channel.
    Image golden, capture;
    Image instances;  ///< The golden's marks.part, if it has that.
    Image capture_alpha;
    Image unmatched_alpha;  ///< The golden's, if it is see-through and the capture has none.
    std::string layer;
    bool holds_colors = true;  ///< Rather than depths, normals or the like.
    Vec2i place_in_frame{};    ///< Of the region, in the frame that the golden was rendered from.
    Vec2i origin{};            ///< Of the region, in the files, or in the frame that they are crops of.
    Precision precision = Precision::kFloat;
    Display display;
    bool is_display = false;

private:
    void guess_kinds();
    void apply_mask(const Image& mask);

    Image radiance_, kinds_, mask_;
    bool has_marks_ = false;
    int bits_ = 0;
    float shared_rounding_ = 0;  ///< Of both files; see Image.
    /// Below this brightness errors are absolute, so that they do not blow up in the dark.
    float level_ = 1;
};

/// The channel of a layer that is not among its three colours.
std::optional<int> fourth_channel(const Image& image, const std::string& layer);

}  // namespace tehon
